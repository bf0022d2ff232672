/* The one C interface between generated code and the runtime.
 *
 * All of a running model's values are in one array of 8-byte slots. Reals, Integers, Booleans and enumerations are
 * doubles there; a String or an external object is a pointer. Generated code has no other state, so any number of
 * instances can share it. The runtime leaves generated code by longjmp when it fails. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A value that tells the solver where a model may change faster than a step can see. */
struct SheaveSignal {
  uint32_t site;   /* The equation. */
  uint32_t source; /* A SheaveWatch in the low bits, and above them a number for the operation. */
  double value;
  double noise; /* Changes smaller than this are known to mean nothing. */
};

/* The part of an instance that generated code reads and writes. */
struct SheaveContext {
  char* scratch; /* Temporary arrays and strings. A function gives back what it took by sheave_release. */
  char* scratch_end;
  uint32_t site;  /* The equation being evaluated; set before a function is called. */
  uint32_t depth; /* Of calls to recursive functions. */
  /* Never null. Loops and recursive functions read the byte, and leave by SheaveInterrupt once it is not zero. */
  const void* interrupt;
  uint64_t watching; /* Unless it is zero, generated code reports signals. */
  /* Set before a function is called: a bit for each input that varies between events, or none unless `watching`. */
  uint64_t varying;
  /* Where the next signal goes. Once that is the last place, it stays there. */
  struct SheaveSignal *next_signal, *last_signal;
  double rounding; /* A signal's noise, as a share of its operand. */
  /* Counts warnings, and calls of external or impure functions. A call during which it changes is not remembered. */
  uint32_t effects;
};

/* One of the Description's routines. Routines of one shape share `run` and differ in `data`. */
struct SheaveRoutine {
  void (*run)(double* slots, struct SheaveContext* context, const void* data);
  const void* data;
};

/* What a model's object file exports, as `sheave_model`. */
struct SheaveModel {
  const struct SheaveRoutine* routines;
  const unsigned char* description; /* Serialised. */
  uint64_t description_size;
};

/* The bits of a settable parameter's slot while it is left to its binding. */
#define SHEAVE_UNSET 0x7ff8756e73657421ULL

enum SheaveService {
  SheaveSolve,    /* Description::loops */
  SheaveSettle,   /* Description::mixed_loops */
  SheaveCompare,  /* Description::relations */
  SheaveDelay,    /* Description::delays */
  SheaveTransport /* Description::transports */
};

/* `a` and `b` are the values to show. */
enum SheaveFault {
  SheaveDivisionByZero, /* a/0 */
  SheaveSquareRoot,     /* of a */
  SheaveLogarithm,      /* of a */
  SheaveArcSine,        /* or cosine, of a */
  SheavePower,          /* a^b */
  SheaveSubscript,      /* a, not in 1:b */
  SheaveSizeMismatch,   /* a and b */
  SheaveBadSize,        /* a is negative or past the limit */
  SheaveIntegerRange,   /* a is not finite, or too large for an Integer */
  SheaveVariableRange,  /* a is too large for a slot to hold exactly */
  SheaveExternalRange,  /* a is too large for C's int */
  SheaveEnumeration,    /* a, not in 1:b */
  SheaveZeroStep,       /* of a range */
  SheaveRecursion,      /* deeper than a */
  SheaveEndlessLoop,    /* more turns than a */
  SheaveInterrupt
};

/* What an operation reports, so that the solver can see inside a step. The value is a - b, unless the kind says
 * otherwise. */
enum SheaveWatch {
  SheaveCorner,  /* The result has a corner or a jump where it is zero: abs, min, a relation without events. */
  SheaveWhole,   /* The same where a/b is a whole number: floor, mod. */
  SheaveWave,    /* An angle: sin, cos. */
  SheaveGrowth,  /* An exponent. */
  SheaveKnee,    /* The result turns within about 1 of zero: tanh, atan. */
  SheaveDivisor, /* The result has a pole where it is zero. */
  SheavePowerOf, /* a^b. With a high exponent it is reported as exp(b*log|a|) is; otherwise a as a divisor. */
  SheaveOpaque   /* External code is called with inputs that vary. There is no value. */
};
#define SHEAVE_WATCH_BITS 4
#define SHEAVE_HIGH_POWER 16

/* See base/power.h. */
double sheave_power(double base, double exponent);

/* A call of a pure function whose results are worth remembering. Its inputs follow it, in cells of 8 bytes. */
struct SheaveCall {
  uint32_t function; /* Numbered from 0. */
  uint32_t checked;  /* Unless it is zero, a value outside a domain is a fault. */
  uint32_t inputs, outputs;
  /* sheave_recall sets these for sheave_remember. */
  uint64_t tag, varying;
  uint32_t signals, effects;
};
/* The outputs of an earlier call with these inputs, whose signals are then reported again; or null. */
const void* sheave_recall(struct SheaveContext* context, struct SheaveCall* call);
/* The call has been made after all. Gives the place to write its outputs to, or null. */
void* sheave_remember(struct SheaveContext* context, const struct SheaveCall* call);

void sheave_service(struct SheaveContext* context, uint32_t service, uint32_t index);
__attribute__((noreturn)) void sheave_fault(struct SheaveContext* context, uint32_t site, uint32_t fault, double a,
                                            double b);
/* An assertion does not hold. Returns only if it is a warning. */
void sheave_violation(struct SheaveContext* context, uint32_t site, const char* message, int32_t warning);
void sheave_terminate(struct SheaveContext* context, uint32_t site, const char* message);

/* Scratch memory, aligned to 8 bytes. It lasts until it is released, or the runtime's outermost call ends. */
void* sheave_allocate(struct SheaveContext* context, size_t bytes);
/* Frees all that was allocated since `scratch` had this value. */
void sheave_release(struct SheaveContext* context, char* scratch);

/* A constructor has made an external object. It lasts as long as scratch memory that is allocated now, unless it is
 * kept. Objects are destroyed newest first, also when a failure releases the memory. A null one is not destroyed. */
typedef void (*SheaveDestructor)(struct SheaveContext* context, void* no_results, void* object);
void sheave_adopt(struct SheaveContext* context, void* object, SheaveDestructor destructor);
/* Destroys the objects that sheave_release would, and leaves the memory. */
void sheave_destroy_since(struct SheaveContext* context, char* scratch);
/* A slot has been given an object, so all that exist now last until sheave_destroy_kept. */
void sheave_keep_objects(struct SheaveContext* context);
void sheave_destroy_kept(struct SheaveContext* context);

/* Strings end with a zero byte. These give scratch memory. */
const char* sheave_join(struct SheaveContext* context, const char* a, const char* b);
const char* sheave_real_text(struct SheaveContext* context, double value, int64_t digits);
const char* sheave_integer_text(struct SheaveContext* context, int64_t value);
const char* sheave_format(struct SheaveContext* context, uint32_t site, double value, const char* format);
const char* sheave_pad(struct SheaveContext* context, const char* text, int64_t length, int32_t left_justified);
/* What external code is to get for a String: the same, unless it names a file that an FMU has brought along. */
const char* sheave_relocate(const char* text);
/* The instance's lasting copy, for a slot. Equal strings get the same pointer. */
const char* sheave_keep(struct SheaveContext* context, const char* text);

#ifdef __cplusplus
}
#endif

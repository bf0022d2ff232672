/* The functions of FMI 2.0 and 3.0 that are called, with their types. */
#ifndef SHEAVE_FMU_INTERFACE_H
#define SHEAVE_FMU_INTERFACE_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum FmuStatus { FmuOk, FmuWarning, FmuDiscard, FmuError, FmuFatal };

/* X(name, type) for each type of number in FMI 3.0. The importer numbers the types in this order, and then String. */
#define FMU_NUMBERS(X) \
  X(Float32, float)    \
  X(Float64, double)   \
  X(Int8, int8_t)      \
  X(UInt8, uint8_t)    \
  X(Int16, int16_t)    \
  X(UInt16, uint16_t)  \
  X(Int32, int32_t)    \
  X(UInt32, uint32_t)  \
  X(Int64, int64_t)    \
  X(UInt64, uint64_t)  \
  X(Boolean, bool)

#define X(name, type) Fmu##name,
enum FmuType { FMU_NUMBERS(X) FmuString };
#undef X

typedef const char* FmuText;

struct Fmi2Callbacks {
  void (*log)(void*, FmuText, enum FmuStatus, FmuText, FmuText, ...);
  void* (*allocate)(size_t, size_t);
  void (*release)(void*);
  void (*step_finished)(void*, enum FmuStatus);
  void* environment;
};

struct Fmi2EventInfo {
  int again, ends, has_new_nominals, has_new_states, has_time;
  double time;
};

typedef void (*Fmi3Log)(void*, enum FmuStatus, FmuText, FmuText);
typedef void (*Fmi3Update)(void*, double, bool, bool, bool, bool, bool*, double*);

/* FMU_FUNCTION(result, name, parameters) for each function. */
#define FMU_METHOD(name, ...) FMU_FUNCTION(enum FmuStatus, name, (void*, ##__VA_ARGS__))

#define FMU_COMMON_FUNCTIONS                             \
  FMU_FUNCTION(void, FreeInstance, (void*))              \
  FMU_METHOD(ExitInitializationMode)                     \
  FMU_METHOD(Terminate)                                  \
  FMU_METHOD(SetTime, double)                            \
  FMU_METHOD(SetContinuousStates, const double*, size_t) \
  FMU_METHOD(GetContinuousStates, double*, size_t)       \
  FMU_METHOD(GetEventIndicators, double*, size_t)        \
  FMU_METHOD(EnterEventMode)                             \
  FMU_METHOD(EnterContinuousTimeMode)

#define FMI2_ACCESSORS(name, type)                      \
  FMU_METHOD(Get##name, const uint32_t*, size_t, type*) \
  FMU_METHOD(Set##name, const uint32_t*, size_t, const type*)

#define FMI2_FUNCTIONS                                                                                           \
  FMU_COMMON_FUNCTIONS                                                                                           \
  FMU_FUNCTION(void*, Instantiate, (FmuText, unsigned, FmuText, FmuText, const struct Fmi2Callbacks*, int, int)) \
  FMU_METHOD(SetDebugLogging, int, size_t, const FmuText*)                                                       \
  FMU_METHOD(SetupExperiment, int, double, double, int, double)                                                  \
  FMU_METHOD(EnterInitializationMode)                                                                            \
  FMU_METHOD(GetDerivatives, double*, size_t)                                                                    \
  FMU_METHOD(CompletedIntegratorStep, int, int*, int*)                                                           \
  FMU_METHOD(NewDiscreteStates, struct Fmi2EventInfo*)                                                           \
  FMU_METHOD(DoStep, double, double, int)                                                                        \
  FMU_METHOD(GetBooleanStatus, unsigned, int*)                                                                   \
  FMI2_ACCESSORS(Real, double)                                                                                   \
  FMI2_ACCESSORS(Integer, int)                                                                                   \
  FMI2_ACCESSORS(Boolean, int)                                                                                   \
  FMI2_ACCESSORS(String, FmuText)

#define FMI3_ACCESSORS(name, type)                              \
  FMU_METHOD(Get##name, const uint32_t*, size_t, type*, size_t) \
  FMU_METHOD(Set##name, const uint32_t*, size_t, const type*, size_t)

#define FMI3_FUNCTIONS                                                                                          \
  FMU_COMMON_FUNCTIONS                                                                                          \
  FMU_FUNCTION(void*, InstantiateModelExchange, (FmuText, FmuText, FmuText, bool, bool, void*, Fmi3Log))        \
  FMU_FUNCTION(                                                                                                 \
      void*, InstantiateCoSimulation,                                                                           \
      (FmuText, FmuText, FmuText, bool, bool, bool, bool, const uint32_t*, size_t, void*, Fmi3Log, Fmi3Update)) \
  FMU_METHOD(SetDebugLogging, bool, size_t, const FmuText*)                                                     \
  FMU_METHOD(EnterInitializationMode, bool, double, double, bool, double)                                       \
  FMU_METHOD(GetContinuousStateDerivatives, double*, size_t)                                                    \
  FMU_METHOD(CompletedIntegratorStep, bool, bool*, bool*)                                                       \
  FMU_METHOD(UpdateDiscreteStates, bool*, bool*, bool*, bool*, bool*, double*)                                  \
  FMU_METHOD(DoStep, double, double, bool, bool*, bool*, bool*, double*)                                        \
  FMU_NUMBERS(FMI3_ACCESSORS)                                                                                   \
  FMI3_ACCESSORS(String, FmuText)

#define FMU_FUNCTION(result, name, parameters) result(*name) parameters;
struct Fmi2 {
  FMI2_FUNCTIONS
};
struct Fmi3 {
  FMI3_FUNCTIONS
};
#undef FMU_FUNCTION

/* In both, a function that the library lacks is null. */
#define FMU_FUNCTION(result, name, parameters) .name = (result(*) parameters)dlsym(library, "fmi2" #name),
static struct Fmi2 fmu_find_fmi2(void* library) { return (struct Fmi2){FMI2_FUNCTIONS}; }
#undef FMU_FUNCTION

#define FMU_FUNCTION(result, name, parameters) .name = (result(*) parameters)dlsym(library, "fmi3" #name),
static struct Fmi3 fmu_find_fmi3(void* library) { return (struct Fmi3){FMI3_FUNCTIONS}; }
#undef FMU_FUNCTION

#endif

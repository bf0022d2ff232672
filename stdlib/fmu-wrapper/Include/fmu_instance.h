/* What is kept of one instance, and calls to it that turn its status and its log into Modelica's messages. */
#ifndef SHEAVE_FMU_INSTANCE_H
#define SHEAVE_FMU_INSTANCE_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "ModelicaUtilities.h"
#include "fmu_interface.h"

enum FmuMode { FmuInstantiated, FmuInitializing, FmuRunning };

struct FmuVariable {
  uint32_t reference;
  int type, first, count; /* Its places. */
  bool is_continuous;     /* An input that may be set between events. */
  bool is_stale;          /* The FMU has yet to be given its values. */
  char* text;
};

struct Fmu {
  void *library, *handle;
  struct Fmi2 fmi2; /* Only that of its version is filled in. */
  struct Fmi3 fmi3;
  struct Fmi2Callbacks callbacks;
  bool is_two, exchange;
  bool has_original; /* Its library is the FMU's own file, and no copy. */
  enum FmuMode mode;
  double tolerance;

  int variable_count;
  struct FmuVariable* variables;
  int* owners;    /* Of each place, its variable. */
  double* values; /* Of each place. */
  void* buffer;   /* For one variable in the FMU's own type. */

  int updates;
  double time, next_time;
  bool has_ended, is_asking, has_asked_oddly;
  enum FmuStatus worst; /* Of the statuses so far. */
  char log[2000];       /* Since the last call. After an error, it stays. */
};

static void fmu_log(struct Fmu* fmu, enum FmuStatus status, const char* text) {
  const size_t used = strlen(fmu->log);
  if (status != FmuOk) snprintf(fmu->log + used, sizeof fmu->log - used, "%s%s", used > 0 ? "\n" : "", text);
}

static void fmu_log_2(void* fmu, const char* name, enum FmuStatus status, const char* category, const char* format,
                      ...) {
  char text[1000];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (fmu != NULL) fmu_log(fmu, status, text);
}

static void fmu_log_3(void* fmu, enum FmuStatus status, const char* category, const char* text) {
  fmu_log(fmu, status, text);
}

/* An FMU that has had an error must not be called again, although the solver may try other values. */
static void fmu_require(const struct Fmu* fmu, const char* name, bool exists) {
  if (fmu->worst >= FmuError) ModelicaFormatError("the FMU has failed: %s", fmu->log);
  if (!exists) ModelicaFormatError("the FMU's binary has no function %s", name);
}

static void fmu_check(struct Fmu* fmu, const char* name, enum FmuStatus status) {
  if (status == FmuOk && fmu->log[0] == '\0') return;
  if (status > fmu->worst) fmu->worst = status;
  if (fmu->log[0] == '\0')
    snprintf(fmu->log, sizeof fmu->log, "%s gave the status %d, and no message", name, (int)status);
  if (status >= FmuError) ModelicaFormatError("the FMU has failed: %s", fmu->log);
  char text[sizeof fmu->log];
  strcpy(text, fmu->log);
  fmu->log[0] = '\0';
  if (status == FmuDiscard) ModelicaFormatError("the FMU cannot go on with these values: %s", text);
  ModelicaFormatWarning("the FMU warns: %s", text);
}

/* These call a function of the instance `fmu`. `version` is fmi2 or fmi3. FMU_TRY leaves the status to its caller. */
#define FMU_TRY(version, name, ...) \
  (fmu_require(fmu, #version #name, fmu->version.name != NULL), fmu->version.name(fmu->handle, ##__VA_ARGS__))
#define FMU_CALL(version, name, ...) fmu_check(fmu, #version #name, FMU_TRY(version, name, ##__VA_ARGS__))
#define FMU_CALL_EITHER(name, ...) \
  (fmu->is_two ? FMU_CALL(fmi2, name, ##__VA_ARGS__) : FMU_CALL(fmi3, name, ##__VA_ARGS__))

#endif

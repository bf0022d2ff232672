/* The functions of Wrapper.mo, which run an FMU of FMI 2.0 or 3.0. All are static, here and in the headers, so a model
 * can have any number of FMUs. */
#ifndef SHEAVE_FMU_C
#define SHEAVE_FMU_C

#include <float.h>
#include <string.h>

#include "fmu_life.h"
#include "fmu_values.h"

/* The start time is known only at the first call. */
static void fmu_initialize(struct Fmu* fmu, double time) {
  if (fmu->mode != FmuInstantiated) return;
  fmu_flush(fmu, NULL, 0);
  const bool has_tolerance = fmu->tolerance > 0;
  if (fmu->is_two) {
    FMU_CALL(fmi2, SetupExperiment, has_tolerance, fmu->tolerance, time, 0, 0);
    FMU_CALL(fmi2, EnterInitializationMode);
  } else {
    FMU_CALL(fmi3, EnterInitializationMode, has_tolerance, fmu->tolerance, time, false, 0);
  }
  fmu->mode = FmuInitializing;
  fmu->time = time;
}

/* Puts the FMU at a point, as far as its mode allows. */
static void fmu_place(struct Fmu* fmu, double time, const double* x, int nx, const int* places, const double* values,
                      int count) {
  fmu_initialize(fmu, time);
  const bool runs = fmu->mode == FmuRunning;
  if (runs && (!fmu->exchange || fmu->has_ended)) return;
  if (runs && time != fmu->time) FMU_CALL_EITHER(SetTime, fmu->time = time);
  if (runs && nx > 0) FMU_CALL_EITHER(SetContinuousStates, x, nx);
  fmu_keep(fmu, places, values, count, runs);
  if (count > 0) fmu_flush(fmu, places, count);
}

static void sheave_fmu_get(void* object, double time, const double* x, int nx, const int* places, const double* values,
                           int count, const int* wanted, double* y, int ny) {
  struct Fmu* fmu = object;
  fmu_place(fmu, time, x, nx, places, values, count);
  const struct FmuVariable* read = NULL;
  for (int i = 0; i < ny; ++i) {
    const struct FmuVariable* variable = &fmu->variables[fmu->owners[wanted[i]]];
    if (variable != read) fmu_access(fmu, read = variable, false);
    y[i] = fmu_buffered(fmu, variable, wanted[i] - variable->first);
  }
}

static const char* sheave_fmu_get_text(void* object, double time, int place) {
  struct Fmu* fmu = object;
  fmu_initialize(fmu, time);
  fmu_access(fmu, &fmu->variables[fmu->owners[place]], false);
  const char* text = *(const char**)fmu->buffer;
  return strcpy(ModelicaAllocateString(text != NULL ? strlen(text) : 0), text != NULL ? text : "");
}

/* Not every FMU has derivatives and indicators while it initialises, and the first update makes them void anyway. */
static void sheave_fmu_get_vector(void* object, double time, const double* x, int nx, const int* places,
                                  const double* values, int count, int kind, double* y, int ny) {
  enum { kStates, kDerivatives, kIndicators };
  struct Fmu* fmu = object;
  fmu_place(fmu, time, x, nx, places, values, count);
  memset(y, 0, ny * sizeof *y);
  if (ny == 0 || (kind != kStates && fmu->mode != FmuRunning)) return;
  if (kind == kStates) FMU_CALL_EITHER(GetContinuousStates, y, ny);
  if (kind == kDerivatives && fmu->is_two) FMU_CALL(fmi2, GetDerivatives, y, ny);
  if (kind == kDerivatives && !fmu->is_two) FMU_CALL(fmi3, GetContinuousStateDerivatives, y, ny);
  if (kind == kIndicators) FMU_CALL_EITHER(GetEventIndicators, y, ny);
}

/* Steps and events */

static double sheave_fmu_next_time(void* fmu) { return ((struct Fmu*)fmu)->next_time; }
static int sheave_fmu_has_ended(void* fmu) { return ((struct Fmu*)fmu)->has_ended; }
static double sheave_fmu_request(void* fmu) { return ((struct Fmu*)fmu)->has_asked_oddly ? -1 : 1; }

/* Returns whether the FMU wants an event. */
static bool fmu_complete_step(struct Fmu* fmu) {
  bool event = false, ends = false;
  if (fmu->is_two) {
    int flags[2] = {0};
    FMU_CALL(fmi2, CompletedIntegratorStep, 1, &flags[0], &flags[1]);
    event = flags[0];
    ends = flags[1];
  } else {
    FMU_CALL(fmi3, CompletedIntegratorStep, true, &event, &ends);
  }
  fmu->has_ended |= ends;
  return event || ends;
}

static int sheave_fmu_complete(void* object, double time, const double* x, int nx, const int* places,
                               const double* values, int count, const int* text_places, const char** texts,
                               int text_count) {
  struct Fmu* fmu = object;
  if (fmu->mode != FmuRunning || fmu->has_ended || fmu->is_asking) return 1;
  if (fmu->exchange) {
    fmu_place(fmu, time, x, nx, places, values, count);
    fmu->is_asking = fmu_complete_step(fmu);
    fmu->has_asked_oddly ^= fmu->is_asking;
  } else if (time == fmu->time) {
    fmu_keep(fmu, places, values, count, false);
    fmu_keep_texts(fmu, text_places, texts, text_count);
  }
  return 1;
}

static struct Fmi2EventInfo fmu_update_discrete_states(struct Fmu* fmu) {
  struct Fmi2EventInfo info = {0};
  if (fmu->is_two) {
    FMU_CALL(fmi2, NewDiscreteStates, &info);
    return info;
  }
  bool again = false, ends = false, has_new_nominals = false, has_new_states = false, has_time = false;
  FMU_CALL(fmi3, UpdateDiscreteStates, &again, &ends, &has_new_nominals, &has_new_states, &has_time, &info.time);
  return (struct Fmi2EventInfo){again, ends, has_new_nominals, has_new_states, has_time, info.time};
}

static void fmu_iterate(struct Fmu* fmu) {
  enum { kMostIterations = 1000 };
  for (int count = 0; count < kMostIterations; ++count) {
    const struct Fmi2EventInfo info = fmu_update_discrete_states(fmu);
    fmu->has_ended = info.ends;
    fmu->next_time = info.has_time && !fmu->has_ended ? info.time : DBL_MAX;
    if (!info.again || fmu->has_ended) return;
  }
  ModelicaError("the FMU's event does not end");
}

static void fmu_step(struct Fmu* fmu, double time) {
  enum { kTerminated = 3 };
  enum FmuStatus status;
  fmu_flush(fmu, NULL, 0);
  if (fmu->is_two) {
    int ends = 0;
    status = FMU_TRY(fmi2, DoStep, fmu->time, time - fmu->time, 1);
    if (status == FmuDiscard) FMU_TRY(fmi2, GetBooleanStatus, kTerminated, &ends);
    fmu->has_ended = ends;
  } else {
    bool has_event, is_early;
    double reached;
    status = FMU_TRY(fmi3, DoStep, fmu->time, time - fmu->time, true, &has_event, &fmu->has_ended, &is_early, &reached);
  }
  fmu->time = time;
  fmu_check(fmu, fmu->is_two ? "fmi2DoStep" : "fmi3DoStep", fmu->has_ended && status == FmuDiscard ? FmuOk : status);
}

static void sheave_fmu_update(void* object, int updates, double time, const double* x, int nx, const int* places,
                              const double* values, int count, const int* text_places, const char** texts,
                              int text_count, int completes, double* new_x) {
  struct Fmu* fmu = object;
  memcpy(new_x, x, nx * sizeof *x);
  const bool is_new = updates != fmu->updates && !fmu->has_ended, is_first = fmu->mode != FmuRunning;
  fmu->updates = updates;
  if (is_new && !is_first && !fmu->exchange) return fmu_step(fmu, time);
  if (is_new) {
    fmu_place(fmu, time, x, nx, places, values, count);
    if (!is_first && completes) fmu_complete_step(fmu);
    if (fmu->has_ended) return;
    if (!is_first) FMU_CALL_EITHER(EnterEventMode);
    fmu_keep(fmu, places, values, count, false);
    fmu_keep_texts(fmu, text_places, texts, text_count);
    fmu_flush(fmu, NULL, 0);
    if (is_first) FMU_CALL_EITHER(ExitInitializationMode);
    fmu->mode = FmuRunning;
    fmu->is_asking = false;
    if (fmu->exchange) fmu_iterate(fmu);
    if (fmu->exchange && !fmu->has_ended) FMU_CALL_EITHER(EnterContinuousTimeMode);
  }
  if (nx > 0) FMU_CALL_EITHER(GetContinuousStates, new_x, nx);
}

#endif

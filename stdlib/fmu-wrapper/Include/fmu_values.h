/* The values of an instance's variables, between Modelica's Reals and Strings and the FMU's own types. */
#ifndef SHEAVE_FMU_VALUES_H
#define SHEAVE_FMU_VALUES_H

#include <stdlib.h>
#include <string.h>

#include "fmu_instance.h"

/* Sets a variable from the buffer, or gets it into that. */
static void fmu_access(struct Fmu* fmu, const struct FmuVariable* variable, bool sets) {
#define FMU_ACCESS(version, name, ...)                                                      \
  (sets ? FMU_CALL(version, Set##name, &variable->reference, 1, fmu->buffer, ##__VA_ARGS__) \
        : FMU_CALL(version, Get##name, &variable->reference, 1, fmu->buffer, ##__VA_ARGS__))
  if (fmu->is_two) {
    if (variable->type == FmuFloat64) FMU_ACCESS(fmi2, Real);
    if (variable->type == FmuInt32) FMU_ACCESS(fmi2, Integer);
    if (variable->type == FmuBoolean) FMU_ACCESS(fmi2, Boolean);
    if (variable->type == FmuString) FMU_ACCESS(fmi2, String);
    return;
  }
#define X(name, unused) \
  if (variable->type == Fmu##name) FMU_ACCESS(fmi3, name, variable->count);
  FMU_NUMBERS(X)
  X(String, FmuText)
#undef X
#undef FMU_ACCESS
}

static int fmu_stored_type(const struct Fmu* fmu, const struct FmuVariable* variable) {
  return fmu->is_two && variable->type == FmuBoolean ? FmuInt32 : variable->type;
}

static void fmu_write(struct Fmu* fmu, struct FmuVariable* variable) {
  if (variable->type == FmuString) *(FmuText*)fmu->buffer = variable->text;
  for (int i = 0; i < variable->count; ++i) {
    const double value = fmu->values[variable->first + i];
    switch (fmu_stored_type(fmu, variable)) {
#define X(name, type)                                                                       \
  case Fmu##name:                                                                           \
    ((type*)fmu->buffer)[i] = Fmu##name <= FmuFloat64 ? (type)value : (type)(int64_t)value; \
    if (Fmu##name > FmuFloat64 && ((type*)fmu->buffer)[i] != value) {                       \
      ModelicaFormatError("%.0f does not fit the FMU's type " #name, value);                \
    }                                                                                       \
    break;
      FMU_NUMBERS(X)
#undef X
    }
  }
  fmu_access(fmu, variable, true);
  variable->is_stale = false;
}

static double fmu_buffered(const struct Fmu* fmu, const struct FmuVariable* variable, int i) {
  switch (fmu_stored_type(fmu, variable)) {
#define X(name, type) \
  case Fmu##name:     \
    return ((const type*)fmu->buffer)[i];
    FMU_NUMBERS(X)
#undef X
  }
  return 0;
}

/* Keeps values for the FMU. What has not changed is never set, so an FMU keeps its own start values exactly. */
static void fmu_keep(struct Fmu* fmu, const int* places, const double* values, int count, bool only_continuous) {
  for (int i = 0; i < count; ++i) {
    struct FmuVariable* variable = &fmu->variables[fmu->owners[places[i]]];
    if (fmu->values[places[i]] == values[i] || (only_continuous && !variable->is_continuous)) continue;
    fmu->values[places[i]] = values[i];
    variable->is_stale = true;
  }
}

static void fmu_keep_texts(struct Fmu* fmu, const int* places, const char** texts, int count) {
  for (int i = 0; i < count; ++i) {
    struct FmuVariable* variable = &fmu->variables[fmu->owners[places[i]]];
    if (variable->text != NULL && strcmp(variable->text, texts[i]) == 0) continue;
    free(variable->text);
    variable->text = strdup(texts[i]);
    variable->is_stale = variable->text != NULL;
  }
}

/* Gives the FMU what has been kept at these places, or at all if `places` is null. */
static void fmu_flush(struct Fmu* fmu, const int* places, int count) {
  for (int i = 0; i < (places != NULL ? count : fmu->variable_count); ++i) {
    struct FmuVariable* variable = &fmu->variables[places != NULL ? fmu->owners[places[i]] : i];
    if (variable->is_stale) fmu_write(fmu, variable);
  }
}

/* False if there is not enough memory. */
static bool fmu_list_variables(struct Fmu* fmu, const double* table, int count, const double* starts) {
  size_t places = 0;
  for (int i = 0; i < count; ++i) places += table[4 * i + 2];
  fmu->variables = calloc(count + 1, sizeof *fmu->variables);
  fmu->owners = calloc(places + 1, sizeof *fmu->owners);
  fmu->values = calloc(places + 1, sizeof *fmu->values);
  fmu->buffer = calloc(places + 1, sizeof(double));
  if (!fmu->variables || !fmu->owners || !fmu->values || !fmu->buffer) return false;
  for (int place = 0; fmu->variable_count < count; table += 4) {
    fmu->variables[fmu->variable_count] = (struct FmuVariable){table[0], table[1], place, table[2], table[3] != 0};
    for (const int end = place + table[2]; place < end; ++place) {
      fmu->owners[place] = fmu->variable_count;
      fmu->values[place] = starts[place];
    }
    ++fmu->variable_count;
  }
  return true;
}

#endif

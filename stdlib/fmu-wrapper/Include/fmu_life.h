/* Making and ending an instance. */
#ifndef SHEAVE_FMU_LIFE_H
#define SHEAVE_FMU_LIFE_H

#include <float.h>

#include "fmu_library.h"
#include "fmu_values.h"

/* A library stays loaded, since some leave handlers behind, unless it is one instance's own copy. */
static void sheave_fmu_destroy(void* object) {
  struct Fmu* fmu = object;
  if (fmu->handle != NULL && fmu->worst < FmuFatal) {
    enum FmuStatus (*terminate)(void*) = fmu->is_two ? fmu->fmi2.Terminate : fmu->fmi3.Terminate;
    void (*release)(void*) = fmu->is_two ? fmu->fmi2.FreeInstance : fmu->fmi3.FreeInstance;
    if (terminate != NULL && fmu->mode == FmuRunning && fmu->worst < FmuError) terminate(fmu->handle);
    if (release != NULL) release(fmu->handle);
  }
  if (fmu->has_original) fmu_claim_originals(-1);
  if (!fmu->has_original && fmu->library != NULL) dlclose(fmu->library);
  for (int i = 0; i < fmu->variable_count; ++i) free(fmu->variables[i].text);
  free(fmu->variables);
  free(fmu->owners);
  free(fmu->values);
  free(fmu->buffer);
  free(fmu);
}

static void fmu_give_up(struct Fmu* fmu, const char* what, const char* why) {
  char text[sizeof fmu->log];
  snprintf(text, sizeof text, "%s", why != NULL && why[0] != '\0' ? why : "it gives no reason");
  sheave_fmu_destroy(fmu);
  ModelicaFormatError("%s: %s", what, text);
}

static void fmu_instantiate(struct Fmu* fmu, const char* name, const char* folder, const char* token) {
  /* FMI 2.0 wants a URI, and FMI 3.0 a path. */
  char resources[3 * 4096 + 32];
  char* end = stpcpy(resources, fmu->is_two ? "file://" : "");
  for (const char* c = folder; *c != '\0' && c < folder + 4096; ++c) {
    const bool is_plain = (*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z') || strchr("0123456789/-._~", *c);
    end += sprintf(end, is_plain || !fmu->is_two ? "%c" : "%%%02X", (unsigned char)*c);
  }
  strcpy(end, fmu->is_two ? "/resources" : "/resources/");
#define FMU_INSTANTIATE(version, function, ...)                                                                 \
  if (fmu->version.function == NULL) fmu_give_up(fmu, "the FMU's binary lacks a function", #version #function); \
  fmu->handle = fmu->version.function(name, __VA_ARGS__)
  if (fmu->is_two) {
    fmu->callbacks = (struct Fmi2Callbacks){fmu_log_2, calloc, free, NULL, fmu};
    FMU_INSTANTIATE(fmi2, Instantiate, !fmu->exchange, token, resources, &fmu->callbacks, 0, 0);
  } else if (fmu->exchange) {
    FMU_INSTANTIATE(fmi3, InstantiateModelExchange, token, resources, false, false, fmu, fmu_log_3);
  } else {
    FMU_INSTANTIATE(fmi3, InstantiateCoSimulation, token, resources, false, false, false, false, NULL, 0, fmu,
                    fmu_log_3, NULL);
  }
#undef FMU_INSTANTIATE
  if (fmu->handle == NULL) fmu_give_up(fmu, "the FMU cannot be instantiated", fmu->log);
}

static void* sheave_fmu_create(const char* name, const char* folder, const char* binary, const char* token,
                               const char** categories, int category_count, int version, int exchange, int alone,
                               double tolerance, const double* table, int variable_count, const double* starts,
                               const int* places, const double* values, int count, const int* text_places,
                               const char** texts, int text_count) {
  struct Fmu* fmu = calloc(1, sizeof *fmu);
  if (fmu == NULL) ModelicaError("out of memory");
  fmu->is_two = version == 2;
  fmu->exchange = exchange;
  fmu->tolerance = tolerance;
  fmu->next_time = DBL_MAX;
  if (!fmu_list_variables(fmu, table, variable_count, starts)) fmu_give_up(fmu, "the FMU", "out of memory");
  fmu_keep(fmu, places, values, count, false);
  fmu_keep_texts(fmu, text_places, texts, text_count);

  char path[8192];
  snprintf(path, sizeof path, "%s/%s", folder, binary);
  fmu->has_original = !alone && fmu_claim_originals(1);
  fmu->library = fmu->has_original ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : fmu_load_copy(path);
  if (fmu->library == NULL) {
    const char* reason = dlerror();
    fmu_give_up(fmu, "the FMU's binary cannot be loaded",
                reason != NULL ? reason : "no copy of it can be made in TMPDIR");
  }
  if (fmu->is_two) {
    fmu->fmi2 = fmu_find_fmi2(fmu->library);
  } else {
    fmu->fmi3 = fmu_find_fmi3(fmu->library);
  }
  fmu_instantiate(fmu, name, folder, token);
  if (category_count > 0 && fmu->fmi2.SetDebugLogging != NULL)
    FMU_TRY(fmi2, SetDebugLogging, 1, category_count, categories);
  if (category_count > 0 && fmu->fmi3.SetDebugLogging != NULL)
    FMU_TRY(fmi3, SetDebugLogging, true, category_count, categories);
  fmu->log[0] = '\0';
  return fmu;
}

#endif

/* Loads an FMU's binary, or a copy of it for an instance that must have its own. */
#ifndef SHEAVE_FMU_LIBRARY_H
#define SHEAVE_FMU_LIBRARY_H

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Many FMUs crash if two threads call them, whatever their description says. So one thread at a time has the FMUs' own
 * files, and others load copies. `change` is 1 to claim them for an instance, which may be refused, or -1 at its end.
 */
static bool fmu_claim_originals(int change) {
  static atomic_flag is_busy = ATOMIC_FLAG_INIT;
  static pthread_t owner;
  static int instances;
  while (atomic_flag_test_and_set(&is_busy)) continue;
  if (instances == 0) owner = pthread_self();
  const bool is_granted = change < 0 || pthread_equal(owner, pthread_self());
  if (is_granted) instances += change;
  atomic_flag_clear(&is_busy);
  return is_granted;
}

static bool fmu_copy_file(const char* source, const char* target) {
  char bytes[16384];
  FILE *from = fopen(source, "rbe"), *to = fopen(target, "wbxe");
  bool is_whole = from != NULL && to != NULL;
  for (size_t size; is_whole && (size = fread(bytes, 1, sizeof bytes, from)) > 0;) {
    is_whole = fwrite(bytes, 1, size, to) == size;
  }
  if (from != NULL) fclose(from);
  return to != NULL && fclose(to) == 0 && is_whole;
}

/* Links each entry of `source` but the library itself into `target`, or removes them all again. */
static void fmu_mirror(const char* source, const char* library, const char* target, bool removes) {
  DIR* entries = opendir(source);
  for (const struct dirent* entry; entries != NULL && (entry = readdir(entries)) != NULL;) {
    char from[9000], to[9000];
    snprintf(from, sizeof from, "%s/%s", source, entry->d_name);
    snprintf(to, sizeof to, "%s/%s", target, entry->d_name);
    if (removes) unlink(to);
    if (!removes && strcmp(entry->d_name, library) != 0) symlink(from, to);
  }
  if (entries != NULL) closedir(entries);
}

/* A copy has static data of its own. It lies beside links to the libraries that it may need. */
static void* fmu_load_copy(const char* path) {
  const char *temporary = getenv("TMPDIR"), *name = strrchr(path, '/') + 1;
  char source[8192], target[4096], copy[9000];
  snprintf(source, sizeof source, "%.*s", (int)(name - path), path);
  snprintf(target, sizeof target, "%s/sheave-fmu-XXXXXX", temporary != NULL && *temporary != '\0' ? temporary : "/tmp");
  if (mkdtemp(target) == NULL) return NULL;
  snprintf(copy, sizeof copy, "%s/%s", target, name);
  fmu_mirror(source, name, target, false);
  void* library = fmu_copy_file(path, copy) ? dlopen(copy, RTLD_NOW | RTLD_LOCAL) : NULL;
  fmu_mirror(source, name, target, true);
  rmdir(target);
  return library;
}

#endif

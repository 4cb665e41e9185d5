/* Loads a shared library from memory, so that it needs no folder in which files may be executed. */
#ifndef WISP_BASE_MEMORY_LIBRARY_H
#define WISP_BASE_MEMORY_LIBRARY_H

#include <stddef.h>

#include "base/error.h"

/* Returns a handle as dlopen does, or NULL with the reason. */
void *memory_library_open(const void *image, size_t bytes, WispError *error);

#endif

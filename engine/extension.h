/* Builds an engine from another by replacing a few functions of binding.h or engine.h.
 *
 *     REPLACES(blas_gemv);
 *     void REPLACEMENT(blas_gemv)(Engine *e, …) { …; INHERITED(blas_gemv)(e, …); }
 *
 * wisp_extend_engine has the linker send every call to the replacement, except calls from the
 * file that defines the original. */
#ifndef WISP_ENGINE_EXTENSION_H
#define WISP_ENGINE_EXTENSION_H

#include "engine/binding.h"

#define REPLACEMENT(function) __wrap_##function
#define INHERITED(function) __real_##function
#define REPLACES(function) __typeof__(function) REPLACEMENT(function), INHERITED(function)

/* A place for the extension's own state. It starts as NULL. */
static inline void **engine_extension(Engine *e) {
    return &((EngineState *)e)->extension;
}

#endif

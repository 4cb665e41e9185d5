/* What an engine provides to the shared code of engine/, beside its kernel forms and the calls of
 * engine.h that engine.c leaves to it. Algorithms do not include this. */
#ifndef WISP_ENGINE_BINDING_H
#define WISP_ENGINE_BINDING_H

#include "engine/engine.h"

/* The first member of every engine's struct. */
typedef struct {
    WispError error;
    EngineUsage usage;
} EngineState;

/* Whether a kernel should run: the engine is sound, and the tag is one that was compiled. */
bool engine_may_launch(Engine *e, const char *kernel, int tag, int tags);

/* Storage, counted in bytes. These are called only with bytes > 0 and, but for the release, on a
 * sound engine. Allocation returns 0 if there is no room. */
Address storage_allocate(Engine *e, int64_t bytes);
void storage_release(Engine *e, Address address);
void storage_zero(Engine *e, Address to, int64_t bytes);
void storage_copy(Engine *e, Address to, Address from, int64_t bytes);

/* When these return, the host's buffer may be reused, or read. */
void storage_upload(Engine *e, Address to, const void *from, int64_t bytes);
void storage_download(Engine *e, void *to, Address from, int64_t bytes);

#endif

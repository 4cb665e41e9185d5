/* OpenGL buffers that kernels write into. Each call but the first needs an OpenGL context that has
 * the buffer to be current. A failure goes to `error`, and does not stick to the engine. */
#ifndef WISP_ENGINE_GL_H
#define WISP_ENGINE_GL_H

#include "base/view.h"
#include "engine/array.h"

/* Whether the engine is of a kind that may. If so, it can still be refused. */
bool gl_buffer_offered(void);

/* `name` is OpenGL's, and the buffer must keep its size until it is released. */
WispGlBuffer *gl_buffer_share(Engine *e, unsigned name, WispError *error);
void gl_buffer_release(Engine *e, WispGlBuffer *buffer);

/* Lends all of it as bytes, whose values are lost. After a failure there is nothing to unmap. */
bool gl_buffer_map(Engine *e, WispGlBuffer *buffer, Array *bytes, WispError *error);

/* Waits until what was written is there for OpenGL. A failure here is the engine's. */
void gl_buffer_unmap(Engine *e, WispGlBuffer *buffer);

#endif

/* OpenGL interop: buffers that kernels write into. Every call but gl_buffer_offered needs a current
 * OpenGL context that has the buffer. A failure goes to `error`, and does not fail the engine. */
#ifndef WISP_ENGINE_GL_H
#define WISP_ENGINE_GL_H

#include "base/view.h"
#include "engine/array.h"

/* Whether this kind of engine supports interop. Even so, the driver may refuse a buffer. */
bool gl_buffer_offered(void);

/* Registers the OpenGL buffer object `name`, which must keep its size until it is released. */
WispGlBuffer *gl_buffer_share(Engine *e, unsigned name, WispError *error);
void gl_buffer_release(Engine *e, WispGlBuffer *buffer);

/* Maps the whole buffer as an array of bytes, and discards its contents. After a failure there is
 * nothing to unmap. */
bool gl_buffer_map(Engine *e, WispGlBuffer *buffer, Array *bytes, WispError *error);

/* Unmaps the buffer, and waits until OpenGL can see the writes. A failure here does fail the
 * engine. */
void gl_buffer_unmap(Engine *e, WispGlBuffer *buffer);

#endif

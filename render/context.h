/* What every renderer asks of the current OpenGL context. */
#ifndef WISP_RENDER_CONTEXT_H
#define WISP_RENDER_CONTEXT_H

#include <epoxy/gl.h>
#include <stdbool.h>

/* Whether it draws on the cores that the simulation needs. */
bool context_is_software(void);

/* Linear and clamped, and left bound to that unit. */
GLuint context_new_texture(int unit, GLenum target);

#endif

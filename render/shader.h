#ifndef WISP_RENDER_SHADER_H
#define WISP_RENDER_SHADER_H

#include <epoxy/gl.h>

#include "base/error.h"

/* A program that runs shaders/NAME.glsl, after shaders/medium.glsl, on every pixel of its target.
 * 0 if it does not compile. */
GLuint shader_program(const char *name, WispError *error);

/* The same from two whole shaders of that folder. */
GLuint shader_pair(const char *vertex, const char *fragment, WispError *error);

#endif

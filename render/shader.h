/* Builds programs from the files in render/shaders/, and sets the current program's uniforms. */
#ifndef WISP_RENDER_SHADER_H
#define WISP_RENDER_SHADER_H

#include "render/context.h"

/* Makes a program current, and first builds it if `*program` is 0. `fragment` lists shader names,
 * separated by spaces, and `prelude` is source text that goes before them. */
bool shader_use(GLuint *program, const char *vertex, const char *prelude, const char *fragment,
                WispError *error);

/* These ignore a uniform that the program lacks. */
void uniform_int(const char *name, int value);
void uniform_number(const char *name, double value);
void uniform_vector(const char *name, const float value[3]);
void uniform_pair(const char *name, double x, double y);
void uniform_array(const char *name, int components, int count, const float *values); /* 3 or 4 */
void uniform_matrix(const char *name, const float *columns);                          /* 3 × 3 */

/* Converts an sRGB colour to linear RGB, and multiplies it by `gain`. */
void uniform_color(const char *name, const double color[3], double gain);

/* Runs the current program on every pixel of the target. Its vertex shader must be "fullscreen". */
void shader_draw_fullscreen(void);

/* The same on every texel of a texture. In 3D, the uniform `layer` gives the third coordinate. */
void shader_fill(const Texture *t, GLuint *framebuffer);

#endif

/* Programs from the files of render/shaders/, and the uniforms of the one in use. */
#ifndef WISP_RENDER_SHADER_H
#define WISP_RENDER_SHADER_H

#include "render/context.h"

/* Uses the program, which it builds if that is 0. `fragment` names files, separated by spaces, and
 * `prelude` goes before them. */
bool shader_use(GLuint *program, const char *vertex, const char *prelude, const char *fragment,
                WispError *error);

/* A uniform that the program lacks is passed over. */
void uniform_int(const char *name, int value);
void uniform_number(const char *name, double value);
void uniform_vector(const char *name, const float value[3]);
void uniform_matrix(const char *name, const float *columns); /* 3 × 3 */

/* An sRGB colour, as light. */
void uniform_color(const char *name, const double color[3], double gain);

/* With the vertex shader "fullscreen": runs the program on every pixel of the target. */
void shader_draw_fullscreen(void);

#endif

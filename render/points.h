/* Draws particles as glowing points, in the current OpenGL 3.3 context, which owns its objects.
 * Their light is summed in floating point, since each of a million is too faint for 8 bits. */
#ifndef WISP_RENDER_POINTS_H
#define WISP_RENDER_POINTS_H

#include "render/camera.h"
#include "render/shader.h"

typedef struct {
    int count;
    GLuint splat_program, glow_program;
    GLuint positions, vertices, framebuffer;
    GLuint light; /* a texture */
    int light_size[2];
} Points;

bool points_init(Points *p, const WispGrid *grid, int count, WispError *error);

/* Takes [count][3], in metres; NaN is not drawn. */
void points_load(Points *p, const float *positions);

/* Over what the default framebuffer holds. */
void points_draw(Points *p, const Camera *camera, int width, int height);

#endif

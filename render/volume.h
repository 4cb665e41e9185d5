/* Draws a density field as lit smoke, in the current OpenGL 3.3 context, which owns its objects. */
#ifndef WISP_RENDER_VOLUME_H
#define WISP_RENDER_VOLUME_H

#include "render/camera.h"
#include "render/shader.h"

typedef struct {
    WispGrid grid;
    bool software; /* OpenGL runs on the cores that the simulation needs, so it draws coarsely */
    GLuint light_program, march_program;
    GLuint density, light_depth, picture; /* textures */
    GLuint framebuffer, vertices;
    int light_cells[3], picture_size[2];
} Volume;

bool volume_init(Volume *v, const WispGrid *grid, WispError *error);

/* Takes a field as [nz][ny][nx], and finds its shadows. */
void volume_load(Volume *v, const float *density);

/* Into the default framebuffer. */
void volume_draw(Volume *v, const Camera *camera, int width, int height);

#endif

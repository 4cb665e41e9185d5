/* Subject: a shot as OpenGL holds it, and the medium that the shaders make of it. */
#ifndef WISP_RENDER_VOLUME_VOLUME_TEXTURES_H
#define WISP_RENDER_VOLUME_VOLUME_TEXTURES_H

#include "render/context.h"
#include "render/volume/camera.h"

/* Start it as {0}. */
typedef struct {
    Offer offer;
    int parts;
    double time;
    Texture fields[SHOT_PARTS];
    WispSpan spans[SHOT_PARTS];
    GLuint positions;
    vec3 smoke_bounds[2], solid_bounds[2]; /* outside which there is none to see */
} Subject;

/* Along a side, that the current context takes. The check needs no context. */
int subject_most_cells(void);
bool subject_fits(const WispGrid *grid, int most_cells, WispError *error);

/* When it returns, the shot may be overwritten. */
bool subject_load(Subject *s, const Shot *shot, const WispView *look, WispError *error);

/* Sets the uniforms of shaders/medium.glsl. */
void subject_set_medium(const Subject *s, const WispView *look);

/* The unit vector toward the key light. */
void light_direction(const WispView *look, vec3 direction);

#endif

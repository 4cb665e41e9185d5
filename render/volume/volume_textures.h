/* A snapshot's fields as 3D textures, and its particles as a vertex buffer. */
#ifndef WISP_RENDER_VOLUME_VOLUME_TEXTURES_H
#define WISP_RENDER_VOLUME_VOLUME_TEXTURES_H

#include "render/volume/camera.h"
#include "render/volume/programs.h"

/* Initialise it to {0}. */
typedef struct {
    SceneContents contents;
    int parts;
    double time;
    Texture fields[SNAPSHOT_PARTS];
    WispSpan spans[SNAPSHOT_PARTS];
    Texture spline; /* a cubic spline through the smoke, the flame and the temperature */
    GLuint positions, framebuffer;
    vec3 smoke_bounds[2], solid_bounds[2]; /* boxes around all that is visible */
} VolumeTextures;

/* The first gives the current context's limit on cells along a side. The second checks a grid
 * against it, and needs no context. */
int volume_textures_max_cells(void);
bool volume_textures_check_grid(const WispGrid *grid, int max_cells, WispError *error);

/* Copies a snapshot to OpenGL. The snapshot may be overwritten once this returns. */
bool volume_textures_upload(VolumeTextures *s, const Snapshot *snapshot, const WispView *view,
                            WispError *error);

/* Fits the spline, for the fields that the variant has. */
bool volume_textures_fit_spline(VolumeTextures *s, Programs *programs, const WispView *view,
                                int variant, WispError *error);

/* Sets the uniforms of shaders/medium.glsl, emission.glsl and sampling.glsl. */
void volume_textures_set_uniforms(const VolumeTextures *s, const WispView *view);

/* The unit vector toward the key light. */
void light_direction(const WispView *view, vec3 direction);

#endif

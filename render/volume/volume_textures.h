/* A snapshot's fields as 3D textures, and its particles as a vertex buffer. */
#ifndef WISP_RENDER_VOLUME_VOLUME_TEXTURES_H
#define WISP_RENDER_VOLUME_VOLUME_TEXTURES_H

#include "render/context.h"
#include "render/volume/camera.h"

/* Initialise it to {0}. */
typedef struct {
    SceneContents contents;
    int parts;
    double time;
    Texture fields[SNAPSHOT_PARTS];
    WispSpan spans[SNAPSHOT_PARTS];
    GLuint positions;
    vec3 smoke_bounds[2], solid_bounds[2]; /* boxes around all that is visible */
} VolumeTextures;

/* The first gives the current context's limit on cells along a side. The second checks a grid
 * against it, and needs no context. */
int volume_textures_max_cells(void);
bool volume_textures_check_grid(const WispGrid *grid, int max_cells, WispError *error);

/* Copies a snapshot to OpenGL. The snapshot may be overwritten once this returns. */
bool volume_textures_upload(VolumeTextures *s, const Snapshot *snapshot, const WispView *view,
                            WispError *error);

/* Sets the uniforms of shaders/medium.glsl. */
void volume_textures_set_uniforms(const VolumeTextures *s, const WispView *view);

/* The unit vector toward the key light. */
void light_direction(const WispView *view, vec3 direction);

#endif

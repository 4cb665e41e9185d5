/* Subject: a shot as OpenGL holds it, and the medium that the shaders make of it. */
#ifndef WISP_RENDER_VOLUME_VOLUME_TEXTURES_H
#define WISP_RENDER_VOLUME_VOLUME_TEXTURES_H

#include "render/context.h"
#include "render/volume/camera.h"

/* Start it as {0}. */
typedef struct {
    SceneContents contents;
    int parts;
    double time;
    Texture fields[SNAPSHOT_PARTS];
    WispSpan spans[SNAPSHOT_PARTS];
    GLuint positions;
    vec3 smoke_bounds[2], solid_bounds[2]; /* outside which there is none to see */
} VolumeTextures;

/* Along a side, that the current context takes. The check needs no context. */
int volume_textures_max_cells(void);
bool volume_textures_check_grid(const WispGrid *grid, int max_cells, WispError *error);

/* When it returns, the shot may be overwritten. */
bool volume_textures_upload(VolumeTextures *s, const Snapshot *snapshot, const WispView *view,
                            WispError *error);

/* Sets the uniforms of shaders/medium.glsl. */
void volume_textures_set_uniforms(const VolumeTextures *s, const WispView *view);

/* The unit vector toward the key light. */
void light_direction(const WispView *view, vec3 direction);

#endif

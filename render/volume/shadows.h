/* How much light reaches each place, on a lattice that faces the key light. One sweep away from the
 * light fills it, a layer at a time; see shaders/sweep.glsl. */
#ifndef WISP_RENDER_VOLUME_SHADOWS_H
#define WISP_RENDER_VOLUME_SHADOWS_H

#include "render/volume/volume_textures.h"

/* Start it as {0}. */
typedef struct {
    GLuint programs[4], framebuffer;
    Texture volume, layers[2];
    mat3 edges; /* of the lattice, from its corner */
    vec3 corner;
    float voxel;
} Shadows;

/* Of the smoke and the obstacles among `layers`, with about so many voxels along an edge. */
bool shadows_cast(Shadows *s, const VolumeTextures *textures, const WispView *view, int layers,
                  int voxels, WispError *error);

/* Sets the uniforms of shaders/lighting.glsl. */
void shadows_set_lighting(const Shadows *s, const WispView *view);

#endif

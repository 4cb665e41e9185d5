/* The shadow volume: how much light reaches each voxel of a lattice that faces the key light. One
 * sweep away from the light fills it, a layer at a time; see render/shaders/shadow_sweep.glsl. */
#ifndef WISP_RENDER_VOLUME_SHADOWS_H
#define WISP_RENDER_VOLUME_SHADOWS_H

#include "render/volume/volume_textures.h"

/* Initialise it to {0}. */
typedef struct {
    GLuint framebuffer;
    Texture volume, layers[2];
    mat3 edges; /* of the lattice, from its corner */
    vec3 corner;
    float voxel;
} Shadows;

/* Casts the shadows of the smoke and the obstacles, if `layers` has them, with about `voxels`
 * voxels along an edge. */
bool shadows_cast(Shadows *s, Programs *programs, const VolumeTextures *textures,
                  const WispView *view, int layers, int voxels, WispError *error);

/* Sets the uniforms of shaders/lighting.glsl. */
void shadows_set_lighting(const Shadows *s, const WispView *view);

#endif

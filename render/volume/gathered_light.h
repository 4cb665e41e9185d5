/* The light of the sky and of the fire, gathered on a coarse lattice in the box and on a map of the
 * floor. Each texel casts rays through a coarse copy of the smoke and the obstacles. */
#ifndef WISP_RENDER_VOLUME_GATHERED_LIGHT_H
#define WISP_RENDER_VOLUME_GATHERED_LIGHT_H

#include "render/volume/fire_lights.h"
#include "render/volume/quality.h"
#include "render/volume/volume_textures.h"

/* Initialise it to {0}. */
typedef struct {
    GLuint framebuffer;
    Texture coarse, volume, floor;
    vec3 cell;
    FireLights fire;
} GatheredLight;

bool gathered_light_update(GatheredLight *g, Programs *programs, const VolumeTextures *textures,
                           const WispView *view, int variant, const Quality *quality,
                           WispError *error);

/* Sets the uniforms of shaders/fire_light.glsl, and the samplers of the results. */
void gathered_light_set_uniforms(const GatheredLight *g);

#endif

/* Draws particles as glowing points. Their light is summed in floating point, since each of a
 * million is too faint for 8 bits. */
#ifndef WISP_RENDER_VOLUME_PARTICLES_H
#define WISP_RENDER_VOLUME_PARTICLES_H

#include "render/volume/volume_textures.h"

/* Initialise it to {0}. */
typedef struct {
    GLuint splat_program, blur_program, framebuffer;
    Texture splats;
} ParticleRenderer;

/* Adds up the light of at most `most` particles, evenly chosen, in a texture. UNIT_DEPTHS holds the
 * depths of what may hide them. */
bool particle_renderer_splat(ParticleRenderer *p, const VolumeTextures *s, const WispView *view,
                             const Camera *camera, const int size[3], int64_t most,
                             WispError *error);

/* Blurs that texture, and blends it over the target. */
bool particle_renderer_composite(ParticleRenderer *p, WispError *error);

#endif

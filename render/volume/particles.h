/* Draws particles as glowing points. Their light is summed in floating point, since each of a
 * million is too faint for 8 bits. */
#ifndef WISP_RENDER_VOLUME_PARTICLES_H
#define WISP_RENDER_VOLUME_PARTICLES_H

#include "render/volume/volume_textures.h"

/* Start it as {0}. */
typedef struct {
    GLuint splat_program, blur_program, framebuffer;
    Texture splats;
} ParticleRenderer;

/* Sums their light, of at most so many, evenly chosen. UNIT_DEPTHS holds what may hide them. */
bool particle_renderer_splat(ParticleRenderer *p, const VolumeTextures *s, const WispView *view,
                             const Camera *camera, const int size[3], int64_t most,
                             WispError *error);

/* Lays that over the target. */
bool particle_renderer_composite(ParticleRenderer *p, WispError *error);

#endif

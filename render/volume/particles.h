/* Draws particles as glowing points. Their light is summed in floating point, since each of a
 * million is too faint for 8 bits. */
#ifndef WISP_RENDER_VOLUME_PARTICLES_H
#define WISP_RENDER_VOLUME_PARTICLES_H

#include "render/volume/volume_textures.h"

/* Initialise it to {0}. */
typedef struct {
    GLuint program, framebuffer;
    Texture splats;
} ParticleRenderer;

/* Adds up the light of at most `most` particles, evenly chosen, in `splats`. UNIT_DEPTHS holds the
 * depths of what may hide them. */
bool particle_renderer_splat(ParticleRenderer *p, const VolumeTextures *s, const WispView *view,
                             const Camera *camera, const int size[3], int64_t most,
                             WispError *error);

#endif

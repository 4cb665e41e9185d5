/* A tile of blue noise, which turns bands into a fine grain with no pattern. */
#ifndef WISP_RENDER_VOLUME_BLUE_NOISE_H
#define WISP_RENDER_VOLUME_BLUE_NOISE_H

#include "render/context.h"

/* Makes the texture of shaders/noise.glsl at UNIT_NOISE, unless it is made. */
void blue_noise_bind(Texture *t);

#endif

/* Replaces a volume that emits by a few spherical lights of the same power. */
#ifndef WISP_RENDER_VOLUME_FIRE_LIGHTS_H
#define WISP_RENDER_VOLUME_FIRE_LIGHTS_H

#include <cglm/cglm.h>

enum { MAX_FIRE_LIGHTS = 64 }; /* as in shaders/fire_light.glsl */

typedef struct {
    int count;
    float spheres[MAX_FIRE_LIGHTS][4];     /* centres and radii */
    float intensities[MAX_FIRE_LIGHTS][3]; /* ∫ emission dV */
} FireLights;

/* `emission` is [n[2]][n[1]][n[0]][3], per length, in cells of the size `cell`. */
void fire_lights_fit(FireLights *lights, int most, const float *emission, const int n[3],
                     const vec3 cell);

#endif

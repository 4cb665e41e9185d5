/* A camera that orbits the middle of the box. Lengths are in units of the box's longest side. */
#ifndef WISP_RENDER_CAMERA_H
#define WISP_RENDER_CAMERA_H

#include <cglm/cglm.h>

#include "base/types.h"

typedef struct {
    vec3 size;        /* of the box, whose lowest corner is the origin */
    float yaw, pitch; /* radians; at zero it looks along −z */
    float distance;
} Camera;

/* One that frames the whole box: from the front in 2D, and from a little above in 3D. */
Camera camera_framing(const WispGrid *grid);

void camera_orbit(Camera *camera, float yaw, float pitch);
void camera_zoom(Camera *camera, float steps);

/* The ray through the point (x, y) of the picture, each in −1 … 1, runs along rays · (x, y, 1). */
void camera_rays(const Camera *camera, float aspect, vec3 eye, mat3 rays);

#endif

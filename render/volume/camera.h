/* The camera of a view, in the renderer's units. */
#ifndef WISP_RENDER_VOLUME_CAMERA_H
#define WISP_RENDER_VOLUME_CAMERA_H

#include <cglm/cglm.h>

#include "render/snapshot.h"

enum { CAMERA_YAW = 25, CAMERA_PITCH = 14 }; /* degrees, unless the view says */

typedef struct {
    vec3 eye;
    mat3 rays;   /* the ray through screen point (x, y), each in −1 … 1, is rays · (x, y, 1) */
    float focus; /* from the eye to the target */
} Camera;

/* `aspect` is the picture's width over its height. */
Camera camera_of(const WispView *view, const WispGrid *grid, double time, float aspect);

/* Gives the point, in metres, at `depth` in front of the eye on the ray through a screen point. */
void camera_point(const Camera *camera, const WispGrid *grid, const float screen[2], float depth,
                  double x[3]);

void box_size(const WispGrid *grid, vec3 size);

#endif

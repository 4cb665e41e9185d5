/* What each WispQuality spends on a picture. */
#ifndef WISP_RENDER_VOLUME_QUALITY_H
#define WISP_RENDER_VOLUME_QUALITY_H

#include <stdint.h>

#include "base/view.h"

typedef struct {
    int passes;        /* rays a pixel, in a file; a power of 2 */
    double step_cells; /* between a ray's samples */
    int shadow_voxels; /* about as many along an edge of the shadows' lattice */
    int light_voxels;  /* along the box's longest side, for the sky's and the fire's light */
    int floor_texels;
    int fire_lights;
    int64_t particles;
} Quality;

static inline const Quality *quality_of(WispQuality level) {
    static const Quality levels[] = {[WISP_QUALITY_DRAFT] = {1, 1.4, 36, 18, 40, 4, 60000},
                                     [WISP_QUALITY_NORMAL] = {4, 1, 128, 56, 192, 24, INT32_MAX},
                                     [WISP_QUALITY_BEST] = {16, 0.8, 224, 96, 384, 64, INT32_MAX}};
    return &levels[level];
}

#endif

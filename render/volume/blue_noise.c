#include "render/volume/blue_noise.h"

#include <math.h>

enum { SIDE = 64, TEXELS = SIDE * SIDE, REACH = 6 };

static int largest_void(const float *crowding) {
    int found = 0;
    for (int n = 1; n < TEXELS; n++)
        found = crowding[n] < crowding[found] ? n : found;
    return found;
}

/* Ranks the texels by always taking the one in the largest void (Ulichney, 1993). A faint hash
 * breaks the ties, which would otherwise make a lattice. */
static void rank_texels(float *ranks) {
    float crowding[TEXELS];
    for (unsigned n = 0, hash = 1; n < TEXELS; n++)
        crowding[n] = 1e-2f * (float)((hash = hash * 1664525u + 1013904223u) >> 8) * 0x1p-24f;
    for (int rank = 0; rank < TEXELS; rank++) {
        const int taken = largest_void(crowding);
        ranks[taken] = ((float)rank + 0.5f) / TEXELS;
        for (int y = -REACH; y <= REACH; y++)
            for (int x = -REACH; x <= REACH; x++)
                crowding[(taken / SIDE + SIDE + y) % SIDE * SIDE + (taken + SIDE + x) % SIDE] +=
                    expf((float)-(x * x + y * y) / 5);
        crowding[taken] = INFINITY;
    }
}

void blue_noise_bind(Texture *t) {
    float ranks[TEXELS];
    if (t->name)
        return;
    rank_texels(ranks);
    texture_bind(t, UNIT_NOISE, GL_R32F, (int[3]){SIDE, SIDE});
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RED, GL_FLOAT, ranks);
}

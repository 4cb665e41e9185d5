/* The cluster whose power is spread widest is cut in two at its centroid, again and again. */
#include "render/volume/fire_lights.h"

typedef struct {
    int low[3], end[3]; /* its cells */
    double color[3], power;
    double mean[3], variance[3]; /* of the position, in cells, weighted by the power */
} Cluster;

static void measure(Cluster *c, const float *emission, const int n[3]) {
    double color[3] = {0}, first[3] = {0}, second[3] = {0}, power = 0;
    int at[3];
    for (at[2] = c->low[2]; at[2] < c->end[2]; at[2]++)
        for (at[1] = c->low[1]; at[1] < c->end[1]; at[1]++)
            for (at[0] = c->low[0]; at[0] < c->end[0]; at[0]++) {
                const float *e = emission + 3 * (((size_t)at[2] * n[1] + at[1]) * n[0] + at[0]);
                const double weight = (double)(e[0] + e[1] + e[2]);
                power += weight;
                for (int k = 0; weight > 0 && k < 3; k++) {
                    color[k] += (double)e[k];
                    first[k] += weight * at[k];
                    second[k] += weight * at[k] * at[k];
                }
            }
    c->power = power;
    for (int k = 0; power > 0 && k < 3; k++) {
        c->color[k] = color[k];
        c->mean[k] = first[k] / power;
        c->variance[k] = fmax(second[k] / power - c->mean[k] * c->mean[k], 0);
    }
}

static int widest_axis(const Cluster *c) {
    const int axis = c->variance[1] > c->variance[0];
    return c->variance[2] > c->variance[axis] ? 2 : axis;
}

/* 0 for one that cannot be cut. */
static double spread(const Cluster *c) {
    const double variance = c->variance[widest_axis(c)];
    return variance > 1e-3 ? c->power * variance : 0;
}

static int cut_clusters(Cluster *clusters, int most, const float *emission, const int n[3]) {
    int count = 1;
    for (; count < most; count++) {
        Cluster *widest = clusters, *added = &clusters[count];
        for (Cluster *c = clusters; c < added; c++)
            widest = spread(c) > spread(widest) ? c : widest;
        if (!(spread(widest) > 0))
            break;
        const int axis = widest_axis(widest);
        *added = *widest;
        widest->end[axis] = added->low[axis] = (int)widest->mean[axis] + 1;
        measure(widest, emission, n);
        measure(added, emission, n);
    }
    return count;
}

void fire_lights_fit(FireLights *lights, int most, const float *emission, const int n[3],
                     const vec3 cell) {
    Cluster clusters[MAX_FIRE_LIGHTS] = {{.end = {n[0], n[1], n[2]}}};
    measure(clusters, emission, n);
    lights->count = clusters->power > 0 ? cut_clusters(clusters, most, emission, n) : 0;
    for (int light = 0; light < lights->count; light++) {
        const Cluster *c = &clusters[light];
        float square = 0;
        for (int k = 0; k < 3; k++) {
            lights->spheres[light][k] = ((float)c->mean[k] + 0.5f) * cell[k];
            lights->intensities[light][k] = (float)c->color[k] * cell[0] * cell[1] * cell[2];
            square += ((float)c->variance[k] + 1.0f / 12) * cell[k] * cell[k];
        }
        lights->spheres[light][3] = sqrtf(square * 5 / 3); /* a ball's mean r² is 3/5 R² */
    }
}

#ifndef WISP_TESTS_FUZZ_MESH_CHECKS_H
#define WISP_TESTS_FUZZ_MESH_CHECKS_H

#include <math.h>

#include "physics/mesh/distance.h"
#include "tests/fuzz/fuzz.h"

/* Any mesh must give finite distances with unit normals, or a refusal. */
static inline void require_valid_field(const Mesh *mesh) {
    enum { N = 4, BAND = 2 };
    DistanceSample samples[N * N * N];
    WispError error = {0};
    if (!mesh_distance(mesh, &(Lattice){{N, N, N}, {0, 0, 0}, .spacing = 1}, BAND, samples,
                       &error)) {
        REQUIRE(error.status == WISP_BAD_INPUT);
        return;
    }
    for (const DistanceSample *s = samples; s < samples + N * N * N; s++) {
        const float size = hypotf(hypotf(s->normal[0], s->normal[1]), s->normal[2]);
        REQUIRE(fabsf(s->distance) <= BAND + 1e-4F);
        REQUIRE(fabsf(size - 1) < 1e-5F || (size == 0 && fabsf(s->distance) >= BAND - 1e-4F));
    }
}

#endif

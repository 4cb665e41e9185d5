/* The scalar sampler, which interpolates a segment of a row point by point. */
#include "engine/kernel.h"

void cpu_sample_baseline(const Sampling *s, int first, int j, int k, CpuSegment *r) {
    for (int i = 0; i < r->count; i++) {
        const Point at = point_of(first + i, j, k);
        const Vec3 shift =
            vec3_of(r->shift[0][i], r->shift[1][i], s->grid.is_2d ? 0 : r->shift[2][i]);
        if (r->length[i] > SHIFT_SHORT)
            r->value[i] = sampling_interpolate(s, at, shift);
    }
}

#ifdef __x86_64__
CpuSampler *const cpu_samplers[] = {cpu_sample_baseline, cpu_sample_avx2, cpu_sample_avx512};
#else
CpuSampler *const cpu_samplers[CPU_VECTOR_KINDS] = {cpu_sample_baseline};
#endif

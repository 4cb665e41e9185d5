/* Sampling a stretch of a row, point by point. */
#include "engine/kernel.h"

void cpu_sample_baseline(const Sampling *s, int first, int j, int k, bool is_bounded,
                         CpuStretch *r) {
    for (int i = 0; i < r->count; i++) {
        const Point at = point_of(first + i, j, k);
        const Vec3 way = vec3_of(r->way[0][i], r->way[1][i], r->way[2][i]);
        const Sample sample = sampling_look(s, s->value, at, way);
        const Sample bounds = is_bounded ? sampling_look(s, s->bounds, at, way) : sample;
        r->value[i] = sample.value;
        r->low[i] = bounds.low;
        r->high[i] = bounds.high;
    }
}

#ifdef __x86_64__
CpuSampler *const cpu_samplers[] = {cpu_sample_baseline, cpu_sample_avx2, cpu_sample_avx512};
#else
CpuSampler *const cpu_samplers[CPU_VECTOR_KINDS] = {cpu_sample_baseline};
#endif

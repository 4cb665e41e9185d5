/* The CPU's own form of a sampling kernel. Only forms.h includes it.
 *
 * A stretch of a row takes three loops, all in the nearest cache: its ways, its samples, and the
 * body. The second is written in vectors by hand, since a compiler would gather each value by
 * itself. */
#ifndef WISP_ENGINE_CPU_SAMPLE_FORMS_H
#define WISP_ENGINE_CPU_SAMPLE_FORMS_H

enum { CPU_STRETCH = 256 };

typedef struct {
    _Alignas(64) Real way[3][CPU_STRETCH];
    Real value[CPU_STRETCH], low[CPU_STRETCH], high[CPU_STRETCH];
    int count;
} CpuStretch;

/* For the points from (i, j, k) on. A Point would be passed through memory, and there wait for the
 * stores of the row before. */
typedef void CpuSampler(const Sampling *s, int i, int j, int k, bool is_bounded, CpuStretch *r);
CpuSampler cpu_sample_baseline, cpu_sample_avx2, cpu_sample_avx512;
extern CpuSampler *const cpu_samplers[CPU_VECTOR_KINDS];

INLINE void cpu_put_way(CpuStretch *r, int i, Vec3 way) {
    r->way[0][i] = way.x;
    r->way[1][i] = way.y;
    r->way[2][i] = way.z;
}

#define ENGINE_SAMPLING(name, Args, way, is_bounded)                                           \
    INLINE void name##_loop(const Args *args, Box box, int tag, CpuVectors vectors,            \
                            void *result) {                                                    \
        (void)result;                                                                          \
        Args a = *args;                                                                        \
        name##_fix_tag(&a, tag);                                                               \
        CpuStretch r;                                                                          \
        for (int k = box.low[2]; k < box.high[2]; k++)                                         \
            for (int j = box.low[1]; j < box.high[1]; j++)                                     \
                for (int left = box_length(box, 0); left > 0; left -= CPU_STRETCH) {           \
                    const int first = box.high[0] - left, count = int_min(left, CPU_STRETCH);  \
                    CPU_ROW(i, count, cpu_put_way(&r, i, way(&a, point_of(first + i, j, k)))); \
                    r.count = count;                                                           \
                    cpu_samplers[vectors](&args->sampling, first, j, k, is_bounded, &r);       \
                    CPU_ROW(i, count,                                                          \
                            name##_use(&a, point_of(first + i, j, k),                          \
                                       (Sample){r.value[i], r.low[i], r.high[i]}));            \
                }                                                                              \
    }                                                                                          \
    CPU_MAP_LAUNCH(name, Args, CPU_TILES, CPU_TILE_LIST)

#endif

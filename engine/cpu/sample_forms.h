/* The CPU implementation of KERNEL_SAMPLING. Only forms.h includes it.
 *
 * Each segment of a row takes three loops, all within the L1 cache: the displacements, the
 * interpolation and the body. The second is vectorised by hand, since a compiler would gather each
 * value separately. */
#ifndef WISP_ENGINE_CPU_SAMPLE_FORMS_H
#define WISP_ENGINE_CPU_SAMPLE_FORMS_H

enum { CPU_SEGMENT = 256 };

typedef struct {
    _Alignas(64) Real shift[3][CPU_SEGMENT]; /* in cells */
    Real value[CPU_SEGMENT];
    int count;
    int is_far; /* whether any shift is a cell or more */
} CpuSegment;

/* Interpolates the segment that starts at (i, j, k). It takes three ints because a Point would be
 * passed in memory, and stall behind the stores of the previous row. */
typedef void CpuSampler(const Sampling *s, int i, int j, int k, CpuSegment *r);
CpuSampler cpu_sample_baseline, cpu_sample_avx2, cpu_sample_avx512;
extern CpuSampler *const cpu_samplers[CPU_VECTOR_KINDS];

/* Returns 1 unless the point moves by less than a cell along every axis. */
INLINE int cpu_put_shift(CpuSegment *r, int i, const Sampling *s, Vec3 displacement) {
    const Vec3 shift = vec3_scaled(displacement, s->gain);
    r->shift[0][i] = shift.x;
    r->shift[1][i] = shift.y;
    r->shift[2][i] = shift.z;
    return !(real_max(real_max(real_abs(shift.x), real_abs(shift.y)), real_abs(shift.z)) < 1);
}

#define ENGINE_SAMPLING(name, Args, displacement)                                                  \
    INLINE void name##_loop(const Args *args, Box box, int tag, CpuVectors vectors,                \
                            void *result) {                                                        \
        (void)result;                                                                              \
        Args a = *args;                                                                            \
        name##_fix_tag(&a, tag);                                                                   \
        CpuSegment r;                                                                              \
        for (int k = box.low[2]; k < box.high[2]; k++)                                             \
            for (int j = box.low[1]; j < box.high[1]; j++)                                         \
                for (int left = box_length(box, 0); left > 0; left -= CPU_SEGMENT) {               \
                    const int first = box.high[0] - left, count = int_min(left, CPU_SEGMENT);      \
                    int is_far = 0;                                                                \
                    CPU_ROW(i, count,                                                              \
                            is_far |= cpu_put_shift(&r, i, &a.sampling,                            \
                                                    displacement(&a, point_of(first + i, j, k)))); \
                    r.count = count;                                                               \
                    r.is_far = is_far;                                                             \
                    cpu_samplers[vectors](&args->sampling, first, j, k, &r);                       \
                    CPU_ROW(i, count, name##_use(&a, point_of(first + i, j, k), r.value[i]));      \
                }                                                                                  \
    }                                                                                              \
    CPU_MAP_LAUNCH(name, Args, CPU_TILES, CPU_TILE_LIST)

#endif

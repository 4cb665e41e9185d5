/* The CPU implementation of KERNEL_SAMPLING. Only forms.h includes it.
 *
 * Each segment of a row takes up to three loops, all within the L1 cache: the displacements with
 * the short shifts, the long shifts, and the body. The second is vectorised by hand, since a
 * compiler would gather each value separately. */
#ifndef WISP_ENGINE_CPU_SAMPLE_FORMS_H
#define WISP_ENGINE_CPU_SAMPLE_FORMS_H

enum { CPU_SEGMENT = 256 };

typedef struct {
    _Alignas(64) Real shift[3][CPU_SEGMENT]; /* in cells */
    Real length[CPU_SEGMENT];
    Real value[CPU_SEGMENT];
    int count;
} CpuSegment;

/* Interpolates the segment that starts at (i, j, k). It takes three ints because a Point would be
 * passed in memory, and stall behind the stores of the previous row. */
typedef void CpuSampler(const Sampling *s, int i, int j, int k, CpuSegment *r);
CpuSampler cpu_sample_baseline, cpu_sample_avx2, cpu_sample_avx512;
extern CpuSampler *const cpu_samplers[CPU_VECTOR_KINDS];

/* Takes the shift for a short one, and returns 1 if it is not. */
INLINE int cpu_put_shift(CpuSegment *r, int i, const Sampling *s, Point at, Vec3 displacement) {
    const Vec3 shift = vec3_scaled(displacement, s->gain);
    FOR_AXES (axis, &s->grid)
        r->shift[axis][i] = vec3_along(shift, axis);
    r->value[i] = sampling_in_simplex(s, at, shift);
    r->length[i] = shift_length(&s->grid, shift);
    return r->length[i] > SHIFT_SHORT;
}

#define ENGINE_SAMPLING(name, Args, displacement)                                             \
    INLINE void name##_loop(const Args *args, Box box, int tag, CpuVectors vectors,           \
                            void *result) {                                                   \
        (void)result;                                                                         \
        Args a = *args;                                                                       \
        name##_fix_tag(&a, tag);                                                              \
        CpuSegment r;                                                                         \
        for (int k = box.low[2]; k < box.high[2]; k++)                                        \
            for (int j = box.low[1]; j < box.high[1]; j++)                                    \
                for (int left = box_length(box, 0); left > 0; left -= CPU_SEGMENT) {          \
                    const int first = box.high[0] - left, count = int_min(left, CPU_SEGMENT); \
                    int has_long = 0;                                                         \
                    CPU_ROW(i, count, const Point at = point_of(first + i, j, k);             \
                            has_long |=                                                       \
                            cpu_put_shift(&r, i, &a.sampling, at, displacement(&a, at)));     \
                    r.count = count;                                                          \
                    if (has_long)                                                             \
                        cpu_samplers[vectors](&args->sampling, first, j, k, &r);              \
                    CPU_ROW(i, count, name##_use(&a, point_of(first + i, j, k), r.value[i])); \
                }                                                                             \
    }                                                                                         \
    CPU_MAP_LAUNCH(name, Args, CPU_TILES, CPU_TILE_LIST)

#endif

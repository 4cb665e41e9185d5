/* The AVX2 version of sample_lanes.h. This file is compiled for AVX2 only. */
#include "engine/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stddef.h>

#if WISP_REAL_BITS == 64
typedef __m256d Lanes, Mask;
typedef __m128i Offsets;
#define LANES(operation) _mm256_##operation##_pd
#define OFFSETS(operation) _mm_##operation
#define offsets_of _mm256_cvttpd_epi32
#define mask_of(equal) _mm256_castsi256_pd(_mm256_cvtepi32_epi64(equal))
#else
typedef __m256 Lanes, Mask;
typedef __m256i Offsets;
#define LANES(operation) _mm256_##operation##_ps
#define OFFSETS(operation) _mm256_##operation
#define offsets_of _mm256_cvttps_epi32
#define mask_of _mm256_castsi256_ps
#endif

INLINE Mask offsets_equal(Offsets offsets, int offset) {
    return mask_of(OFFSETS(cmpeq_epi32)(offsets, OFFSETS(set1_epi32)(offset)));
}

INLINE unsigned mask_bits(Mask mask) {
    return (unsigned)LANES(movemask)(mask);
}

#define lanes_less(x, y) LANES(cmp)(x, y, _CMP_LT_OQ)

INLINE Lanes lanes_choose(Lanes kept, Mask mask, Lanes other) {
    return LANES(blendv)(kept, other, mask);
}

INLINE Lanes lanes_merge(Lanes kept, Mask mask, const Real *from) {
    return LANES(blendv)(kept, LANES(loadu)(from), mask);
}

#define SAMPLER cpu_sample_avx2
#include "engine/cpu/sample_lanes.h"
#endif

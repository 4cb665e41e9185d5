/* The AVX-512 version of sample_lanes.h. This file is compiled for AVX-512 only. */
#include "engine/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stddef.h>

#if WISP_REAL_BITS == 64
typedef __m512d Lanes;
typedef __m256i Offsets;
typedef __mmask8 Mask;
#define LANES(operation) _mm512_##operation##_pd
#define MASKED(operation) _mm512_##operation##_pd_mask
#define OFFSETS(operation) _mm256_##operation
#define offsets_of _mm512_cvttpd_epi32
#else
typedef __m512 Lanes;
typedef __m512i Offsets;
typedef __mmask16 Mask;
#define LANES(operation) _mm512_##operation##_ps
#define MASKED(operation) _mm512_##operation##_ps_mask
#define OFFSETS(operation) _mm512_##operation
#define offsets_of _mm512_cvttps_epi32
#endif

INLINE Mask offsets_equal(Offsets offsets, int offset) {
    return OFFSETS(cmpeq_epi32_mask)(offsets, OFFSETS(set1_epi32)(offset));
}

INLINE unsigned mask_bits(Mask mask) {
    return mask;
}

#define lanes_less(x, y) MASKED(cmp)(x, y, _CMP_LT_OQ)

INLINE Lanes lanes_choose(Lanes kept, Mask mask, Lanes other) {
    return LANES(mask_blend)(mask, kept, other);
}

INLINE Lanes lanes_merge(Lanes kept, Mask mask, const Real *from) {
    return LANES(mask_loadu)(kept, mask, from);
}

#define SAMPLER cpu_sample_avx512
#include "engine/cpu/sample_lanes.h"
#endif

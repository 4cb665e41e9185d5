/* How a kernel's body becomes a launch on the CPU.
 *
 * A launch cuts its box into tiles and shares them among the threads. The function for a tile
 * copies the arguments into a local and inlines the body in a loop of unit stride, which is the
 * form that compilers vectorise. It is compiled once for each instruction set. */
#ifndef WISP_ENGINE_CPU_FORMS_H
#define WISP_ENGINE_CPU_FORMS_H

#include "engine/engine.h"

typedef enum { CPU_BASELINE, CPU_AVX2, CPU_AVX512, CPU_VECTOR_KINDS } CpuVectors;

typedef void CpuTile(const void *args, const Box *box, int tag, void *result);

typedef struct {
    const char *name;
    int tags;
    CpuTile *tile[CPU_VECTOR_KINDS];
    void (*merge)(void *into, const void *from); /* of a reduction */
    int result_bytes;
} CpuKernel;

typedef struct {
    const void *args;
    size_t bytes;
    int tag, plain_tag; /* in the patch, and elsewhere */
    Box patch;
} CpuCall;

#define CPU_CALL(name, args) \
    (&(CpuCall){args, sizeof *(args), name##_tag(args), name##_plain_tag(args), name##_patch(args)})

void cpu_launch(Engine *e, const CpuKernel *kernel, const CpuCall *call, Box box, int work,
                Address result);

#ifdef __clang__
/* clang treats this hint as a request, and would warn about every loop that it leaves scalar. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define CPU_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#define CPU_ROLLED
#else
#define CPU_INDEPENDENT _Pragma("GCC ivdep")
#define CPU_ROLLED _Pragma("GCC unroll 1")
#endif

enum { CPU_WIDTH = 16 }; /* floats in the widest vector */

#define CPU_SPAN(i, first, count, ...)           \
    CPU_INDEPENDENT                              \
    CPU_ROLLED                                   \
    for (int lane = 0; lane < (count); lane++) { \
        const int i = (first) + lane;            \
        __VA_ARGS__;                             \
    }

#if !defined __OPTIMIZE__ || defined __SANITIZE_ADDRESS__
#define CPU_NO_VECTORS /* so copies of a body would only slow the build */
#define CPU_ROW(i, count, ...)             \
    do {                                   \
        (void)vectors;                     \
        CPU_SPAN(i, 0, count, __VA_ARGS__) \
    } while (0)
#else
/* Runs the statement for 0 ≤ i < count: whole vectors, then one of 8 and one of 4 points. The
 * compiler's own remainder loop would leave up to 7 scalar iterations, which can take as long as
 * the rest of the row. */
#define CPU_ROW(i, count, ...)                                                      \
    do {                                                                            \
        const int whole = vectors == CPU_BASELINE ? (count) : (count) & -CPU_WIDTH; \
        CPU_SPAN(i, 0, whole, __VA_ARGS__)                                          \
        if (whole == (count))                                                       \
            break;                                                                  \
        if ((count)&8)                                                              \
            CPU_SPAN(i, whole, 8, __VA_ARGS__)                                      \
        if ((count)&4)                                                              \
            CPU_SPAN(i, (count) & -8, 4, __VA_ARGS__)                               \
        CPU_ROLLED                                                                  \
        for (int i = (count) & -4; i < (count); i++) {                              \
            __asm__(""); /* which keeps the vectoriser away */                      \
            __VA_ARGS__;                                                            \
        }                                                                           \
    } while (0)
#endif

/* The tile functions that run `form##_loop` with the tags of the kernel `name`. */
#define CPU_CALL_LOOP(form, tag) form##_loop(args, *box, tag, vectors, result)
#ifdef CPU_NO_VECTORS
#define CPU_RUN_LOOP(form) CPU_CALL_LOOP(form, tag);
#else
#define CPU_RUN_LOOP(form) KERNEL_WITH_TAG(form, tag, CPU_CALL_LOOP)
#endif
#define CPU_TILE(form, suffix, kind, attributes)                                           \
    attributes static void form##_tile_##suffix(const void *args, const Box *box, int tag, \
                                                void *result) {                            \
        const CpuVectors vectors = kind;                                                   \
        CPU_RUN_LOOP(form)                                                                 \
    }

#define CPU_AVX2_CODE __attribute__((target("avx2,fma")))
#define CPU_AVX512_CODE __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,fma")))
#define CPU_ONE_TILE_LIST(form) form##_tile_only, form##_tile_only, form##_tile_only

/* CPU_ONLY_VECTORS is the one CpuVectors of a build for this machine alone, as a number. A plain
 * tile, for a kernel that is not vectorised, gains nothing from AVX-512. */
#if !defined __x86_64__ || defined CPU_NO_VECTORS || (defined CPU_ONLY_VECTORS && !CPU_ONLY_VECTORS)
#define CPU_TILES(form) CPU_TILE(form, only, CPU_BASELINE, )
#define CPU_TILE_LIST CPU_ONE_TILE_LIST
#define CPU_PLAIN_TILES CPU_TILES
#define CPU_PLAIN_TILE_LIST CPU_ONE_TILE_LIST
#elif defined CPU_ONLY_VECTORS
#if CPU_ONLY_VECTORS == 1
#define CPU_TILES(form) CPU_TILE(form, only, CPU_AVX2, CPU_AVX2_CODE)
#else
#define CPU_TILES(form) CPU_TILE(form, only, CPU_AVX512, CPU_AVX512_CODE)
#endif
#define CPU_TILE_LIST CPU_ONE_TILE_LIST
#define CPU_PLAIN_TILES(form) CPU_TILE(form, only, CPU_BASELINE, CPU_AVX2_CODE)
#define CPU_PLAIN_TILE_LIST CPU_ONE_TILE_LIST
#else
#define CPU_TILES(form)                           \
    CPU_TILE(form, baseline, CPU_BASELINE, )      \
    CPU_TILE(form, avx2, CPU_AVX2, CPU_AVX2_CODE) \
    CPU_TILE(form, avx512, CPU_AVX512, CPU_AVX512_CODE)
#define CPU_TILE_LIST(form) form##_tile_baseline, form##_tile_avx2, form##_tile_avx512
#define CPU_PLAIN_TILES(form)                \
    CPU_TILE(form, baseline, CPU_BASELINE, ) \
    CPU_TILE(form, avx2, CPU_BASELINE, CPU_AVX2_CODE)
#define CPU_PLAIN_TILE_LIST(form) form##_tile_baseline, form##_tile_avx2, form##_tile_avx2
#endif

/* The part of a row that lies in both a span and a box; its end is not before its first point. */
INLINE RowSpan cpu_span_within(RowSpan span, Box box) {
    const int first = int_max(span.first, box.low[0]);
    return row_span(first, int_max(int_min(span.end, box.high[0]), first));
}

#define CPU_WHOLE_ROW row_span(box.low[0], box.low[0] + box_length(box, 0))
#define CPU_PART_OF_ROW(span) cpu_span_within(span(&a, j, k), box)

/* Runs `body` over the RowSpan `part` of each row. */
#define CPU_MAP_LOOP(name, Args, body, part)                                        \
    INLINE void name##_loop(const Args *args, Box box, int tag, CpuVectors vectors, \
                            void *result) {                                         \
        (void)result;                                                               \
        Args a = *args;                                                             \
        name##_fix_tag(&a, tag);                                                    \
        for (int k = box.low[2]; k < box.high[2]; k++)                              \
            for (int j = box.low[1]; j < box.high[1]; j++) {                        \
                const RowSpan row = part;                                           \
                const int length = row.end - row.first;                             \
                CPU_ROW(i, length, body(&a, point_of(row.first + i, j, k)));        \
            }                                                                       \
    }

#define CPU_MAP_LAUNCH(name, Args, TILES, TILE_LIST)                                   \
    TILES(name)                                                                        \
    INLINE void name##_heavy(Engine *e, Box box, int work, const Args *args) {         \
        static const CpuKernel kernel = {#name, name##_tags, {TILE_LIST(name)}, 0, 0}; \
        cpu_launch(e, &kernel, CPU_CALL(name, args), box, work, 0);                    \
    }                                                                                  \
    INLINE void name##_launch(Engine *e, Box box, const Args *args) {                  \
        name##_heavy(e, box, 1, args);                                                 \
    }

#define ENGINE_MAP(name, Args)                           \
    CPU_MAP_LOOP(name, Args, name##_body, CPU_WHOLE_ROW) \
    CPU_MAP_LAUNCH(name, Args, CPU_TILES, CPU_TILE_LIST)
#define ENGINE_BRANCHING(name, Args)                     \
    CPU_MAP_LOOP(name, Args, name##_body, CPU_WHOLE_ROW) \
    CPU_MAP_LAUNCH(name, Args, CPU_PLAIN_TILES, CPU_PLAIN_TILE_LIST)
#define ENGINE_SPARSE(name, Args, span)                                \
    CPU_MAP_LOOP(name, Args, name##_point_body, CPU_PART_OF_ROW(span)) \
    CPU_MAP_LAUNCH(name, Args, CPU_TILES, CPU_TILE_LIST)

#define LAUNCH_HEAVY(e, name, box, work, ...) name##_heavy(e, box, work, __VA_ARGS__)

/* A reduction keeps an accumulator for each column of a strip, and combines the columns at the end
 * of the tile. That vectorises without reordering any operation. The accumulators are stored word
 * by word (structure of arrays), so that each member of a struct forms its own vector. */
enum { CPU_STRIP = 256, CPU_LANES = 8 };

#define CPU_ALL_WORDS _Pragma("GCC unroll 16") /* of SCALAR_BYTES */

#define CPU_COLUMNS(name, Type)                                                   \
    typedef __typeof__(__builtin_choose_expr(_Alignof(Type) < 8, (uint32_t)0,     \
                                             (uint64_t)0)) name##_Word;           \
    enum { name##_words = (sizeof(Type) - 1) / sizeof(name##_Word) + 1 };         \
    typedef union {                                                               \
        name##_Word word[name##_words];                                           \
        Type value;                                                               \
    } name##_Words;                                                               \
    INLINE Type name##_get(name##_Word(*columns)[CPU_STRIP], int i) {             \
        name##_Words u;                                                           \
        CPU_ALL_WORDS                                                             \
        for (int w = 0; w < name##_words; w++)                                    \
            u.word[w] = columns[w][i];                                            \
        return u.value;                                                           \
    }                                                                             \
    INLINE void name##_put(name##_Word(*columns)[CPU_STRIP], int i, Type value) { \
        name##_Words u = {{0}};                                                   \
        u.value = value;                                                          \
        CPU_ALL_WORDS                                                             \
        for (int w = 0; w < name##_words; w++)                                    \
            columns[w][i] = u.word[w];                                            \
    }                                                                             \
    INLINE void name##_add(name##_Word(*columns)[CPU_STRIP], int i, Type value) { \
        name##_put(columns, i, name##_combine(name##_get(columns, i), value));    \
    }                                                                             \
    INLINE Type name##_join(name##_Word(*columns)[CPU_STRIP], int width) {        \
        for (int from = CPU_LANES; from < width; from += CPU_LANES) {             \
            CPU_INDEPENDENT                                                       \
            for (int i = 0; i < CPU_LANES; i++)                                   \
                name##_add(columns, i, name##_get(columns, from + i));            \
        }                                                                         \
        for (int i = 1; i < CPU_LANES; i++)                                       \
            name##_add(columns, 0, name##_get(columns, i));                       \
        return name##_get(columns, 0);                                            \
    }

/* A tile combines the values of `body` by the monoid `terms`, and the tiles' Results are combined
 * by the kernel's own. `cast` makes a Result of a Type, and is empty if they are the same. */
#define CPU_REDUCE(name, Args, Result, cast, terms, Type, body, part)                       \
    CPU_COLUMNS(terms, Type)                                                                \
    INLINE void name##_loop(const Args *args, Box box, int tag, CpuVectors vectors,         \
                            void *result) {                                                 \
        Args a = *args;                                                                     \
        name##_fix_tag(&a, tag);                                                            \
        _Alignas(64) terms##_Word columns[terms##_words][CPU_STRIP];                        \
        const int width =                                                                   \
            int_min(box_length(box, 0), CPU_STRIP - 1) / CPU_LANES * CPU_LANES + CPU_LANES; \
        for (int i = 0; i < int_max(width, CPU_LANES); i++)                                 \
            terms##_put(columns, i, terms##_identity());                                    \
        for (int k = box.low[2]; k < box.high[2]; k++)                                      \
            for (int j = box.low[1]; j < box.high[1]; j++) {                                \
                const RowSpan row = part;                                                   \
                for (int left = row.end - row.first; left > 0; left -= CPU_STRIP) {         \
                    const int first = row.end - left, count = int_min(left, CPU_STRIP);     \
                    CPU_ROW(i, count,                                                       \
                            terms##_add(columns, i, body(&a, point_of(first + i, j, k))));  \
                }                                                                           \
            }                                                                               \
        *(Result *)result = cast terms##_join(columns, width);                              \
    }                                                                                       \
    CPU_TILES(name)                                                                         \
    static void name##_merge(void *into, const void *from) {                                \
        *(Result *)into = name##_combine(*(Result *)into, *(const Result *)from);           \
    }                                                                                       \
    INLINE void name##_reduce(Engine *e, Scalar result, Box box, const Args *args) {        \
        static const CpuKernel kernel = {                                                   \
            #name, name##_tags, {CPU_TILE_LIST(name)}, name##_merge, sizeof(Result)};       \
        cpu_launch(e, &kernel, CPU_CALL(name, args), box, 1, result.address);               \
    }

#define ENGINE_REDUCE(name, Args, Type) \
    CPU_REDUCE(name, Args, Type, , name, Type, name##_body, CPU_WHOLE_ROW)
#define ENGINE_SPARSE_REDUCE(name, Args, span, Type) \
    CPU_REDUCE(name, Args, Type, , name, Type, name##_point_body, CPU_PART_OF_ROW(span))
#define ENGINE_DOT(name, Args)                          \
    KERNEL_MONOID(name##_term, Real, (Real)0, real_add) \
    CPU_REDUCE(name, Args, Wide, (Wide), name##_term, Real, name##_term_body, CPU_WHOLE_ROW)

#include "engine/cpu/axis_forms.h"
#include "engine/cpu/sample_forms.h"

#endif

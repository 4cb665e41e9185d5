/* The CPU implementation of REDUCE_ALONG. Only forms.h includes it. */
#ifndef WISP_ENGINE_CPU_AXIS_FORMS_H
#define WISP_ENGINE_CPU_AXIS_FORMS_H

#include "engine/array.h"

/* A tile function computes one value for each of its slices, which are in one plane, and reads in
 * memory order. */
typedef struct {
    const char *name;
    int tags;
    CpuTile *tile[2][CPU_VECTOR_KINDS];
    void (*merge)(void *into, const void *from, int count);
    int value_bytes;
} CpuAxisKernel;

void cpu_reduce_along(Engine *e, const CpuAxisKernel *kernel, int tag, const void *args, Box box,
                      int axis, Array result);

/* Independent accumulators for one column: enough to hide the latency of combining. */
enum { CPU_RUNS = 32 };

#define CPU_DOWN(name, Args, Type)                                                       \
    INLINE Type name##_column(const Args *a, int i, int end, int j, int k) {             \
        Type value = name##_identity();                                                  \
        if (end - i >= CPU_RUNS) {                                                       \
            _Alignas(64) name##_Word runs[name##_words][CPU_STRIP];                      \
            for (int run = 0; run < CPU_RUNS; run++)                                     \
                name##_put(runs, run, value);                                            \
            for (; end - i >= CPU_RUNS; i += CPU_RUNS) {                                 \
                CPU_INDEPENDENT                                                          \
                for (int run = 0; run < CPU_RUNS; run++)                                 \
                    name##_add(runs, run, name##_body(a, point_of(i + run, j, k)));      \
            }                                                                            \
            value = name##_join(runs, CPU_RUNS);                                         \
        }                                                                                \
        for (; i < end; i++)                                                             \
            value = name##_combine(value, name##_body(a, point_of(i, j, k)));            \
        return value;                                                                    \
    }                                                                                    \
    INLINE void name##_down_loop(const Args *args, Box box, int tag, CpuVectors vectors, \
                                 Type *values) {                                         \
        (void)vectors;                                                                   \
        Args a = *args;                                                                  \
        name##_fix_tag(&a, tag);                                                         \
        for (int j = box.low[1]; j < box.high[1]; j++)                                   \
            *values++ = name##_column(&a, box.low[0], box.high[0], j, box.low[2]);       \
    }

/* How many columns are combined into a row's accumulator between loading and storing it. */
enum { CPU_BATCH = 4 };

#define CPU_ACROSS(name, Args, Type)                                                               \
    INLINE void name##_batch(const Args *a, Box box, int j, int columns, Type *values) {           \
        const int first = box.low[0], count = box_length(box, 0);                                  \
        CPU_INDEPENDENT                                                                            \
        for (int i = 0; i < count; i++) {                                                          \
            Type value = values[i];                                                                \
            UNROLL                                                                                 \
            for (int n = 0; n < columns; n++)                                                      \
                value =                                                                            \
                    name##_combine(value, name##_body(a, point_of(first + i, j + n, box.low[2]))); \
            values[i] = value;                                                                     \
        }                                                                                          \
    }                                                                                              \
    INLINE void name##_across_loop(const Args *args, Box box, int tag, CpuVectors vectors,         \
                                   Type *values) {                                                 \
        (void)vectors;                                                                             \
        Args a = *args;                                                                            \
        name##_fix_tag(&a, tag);                                                                   \
        for (int i = 0; i < box_length(box, 0); i++)                                               \
            values[i] = name##_identity();                                                         \
        int j = box.low[1];                                                                        \
        for (; box.high[1] - j >= CPU_BATCH; j += CPU_BATCH)                                       \
            name##_batch(&a, box, j, CPU_BATCH, values);                                           \
        for (; j < box.high[1]; j++)                                                               \
            name##_batch(&a, box, j, 1, values);                                                   \
    }

#define ENGINE_REDUCE_ALONG(name, Args, Type)                                                \
    CPU_DOWN(name, Args, Type)                                                               \
    CPU_ACROSS(name, Args, Type)                                                             \
    enum { name##_down_tags = name##_tags, name##_across_tags = name##_tags };               \
    CPU_TILES(name##_down)                                                                   \
    CPU_TILES(name##_across)                                                                 \
    static void name##_merge_all(void *into, const void *from, int count) {                  \
        for (int n = 0; n < count; n++)                                                      \
            name##_merge((Type *)into + n, (const Type *)from + n);                          \
    }                                                                                        \
    INLINE void name##_along(Engine *e, Array result, Box box, int axis, const Args *args) { \
        static const CpuAxisKernel kernel = {                                                \
            #name,                                                                           \
            name##_tags,                                                                     \
            {{CPU_TILE_LIST(name##_down)}, {CPU_TILE_LIST(name##_across)}},                  \
            name##_merge_all,                                                                \
            sizeof(Type)};                                                                   \
        cpu_reduce_along(e, &kernel, name##_tag(args), args, box, axis, result);             \
    }

#define REDUCE_ALONG(e, result, name, box, axis, ...) \
    name##_along(e, result, box, axis, __VA_ARGS__)

#endif

/* Reductions along one axis of a matrix's box.
 *
 *     KERNEL_SUM_ALONG(total, TotalArgs) { return (Wide)MATRIX_AT(a->x, at); }
 *     REDUCE_ALONG(e, sums, total, matrix_box(e, X), 0, &args);
 *
 * The result is an Array of the kernel's Type: a value for each column (axis 0) or each row
 * (axis 1). A box with several planes gives those of one plane after another. The order of
 * combining depends on the box alone. REDUCE takes the same kernel. */
#ifndef WISP_ENGINE_AXIS_H
#define WISP_ENGINE_AXIS_H

#include "engine/kernel.h"
#include "engine/operand.h"

#define KERNEL_SUM_ALONG(name, Args) \
    KERNEL_REDUCE_ALONG(name, Args, Wide, (Wide)0, wide_add, NO_TAG)
#define KERNEL_MAX_ALONG(name, Args) \
    KERNEL_REDUCE_ALONG(name, Args, Wide, (Wide)-INFINITY, wide_max, NO_TAG)

#define KERNEL_REDUCE_ALONG(name, Args, Type, identity, combine, tags) \
    KERNEL_REDUCTION(name, Args, Type, identity, combine, tags)        \
    ENGINE_REDUCE_ALONG(name, Args, Type)                              \
    KERNEL_BODY(name, Args, Type)

/* The rest of this file is the default implementation, built from plain kernels that suit a GPU.
 *
 * A pass reduces each slice to `lanes` values. Lane l combines the terms l, l + lanes, …, so that
 * neighbouring points read neighbouring memory on either axis. Later passes reduce those values in
 * place, and the last pass, with one lane, writes the result. */
typedef struct {
    View view;
    int row, plane; /* the strides of j and k */
} AxisValues;

#define AXIS_VALUE(Type, values, at) \
    AT_AS(Type, (values).view,       \
          (at).i + (Int64)(at).j * (values).row + (Int64)(at).k * (values).plane)

typedef struct {
    AxisValues to, from;
    View result;
    int axis, slices, planes, length, lanes;
} AxisPass;

INLINE Box axis_box(AxisPass pass) {
    return pass.axis == 0 ? box_of(pass.lanes, pass.slices, pass.planes)
                          : box_of(pass.slices, pass.lanes, pass.planes);
}

#ifdef DIALECT_IS_HOST
#include "engine/array.h"

AxisPass axis_first_pass(Engine *e, const char *kernel, Array result, int64_t size, Box box,
                         int axis);
bool axis_next_pass(AxisPass *pass);
#endif

#ifdef ENGINE_REDUCE_ALONG
enum { AXIS_TAKES_PASSES = 0 };
#else
enum { AXIS_TAKES_PASSES = 1 };

/* One lane of a pass. `term` is the value at the Point `next`. */
#define AXIS_LANE(name, Type, pass, term)                                                   \
    Type value = name##_identity();                                                         \
    for (unsigned n = (pass).axis == 0 ? at.i : at.j; n < (unsigned)(pass).length;          \
         n += (pass).lanes) {                                                               \
        const Point next =                                                                  \
            (pass).axis == 0 ? point_of((int)n, at.j, at.k) : point_of(at.i, (int)n, at.k); \
        value = name##_combine(value, term);                                                \
    }                                                                                       \
    AXIS_VALUE(Type, (pass).to, at) = value

#define ENGINE_REDUCE_ALONG(name, Args, Type)                                              \
    enum { name##_bytes = sizeof(Type) };                                                  \
    typedef struct {                                                                       \
        Args args;                                                                         \
        AxisPass pass;                                                                     \
    } name##_Pass;                                                                         \
    KERNEL_BY(name##_terms, name##_Pass,                                                   \
              TAGS_OF(name##_tags, name##_tag(&a->args), name##_fix_tag(&a->args, tag))) { \
        AXIS_LANE(name, Type, a->pass, name##_body(&a->args, next));                       \
    }                                                                                      \
    KERNEL(name##_lanes, AxisPass) {                                                       \
        AXIS_LANE(name, Type, *a, AXIS_VALUE(Type, a->from, next));                        \
    }

#define REDUCE_ALONG(e, result, name, box, axis, ...)                                 \
    do {                                                                              \
        name##_Pass name##_run;                                                       \
        name##_run.args = *(__VA_ARGS__);                                             \
        name##_run.pass = axis_first_pass(e, #name, result, name##_bytes, box, axis); \
        LAUNCH(e, name##_terms, axis_box(name##_run.pass), &name##_run);              \
        while (axis_next_pass(&name##_run.pass))                                      \
            LAUNCH(e, name##_lanes, axis_box(name##_run.pass), &name##_run.pass);     \
    } while (0)

#endif
#endif

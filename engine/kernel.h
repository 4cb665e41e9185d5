/* Kernels: the body for one point, in the subset that C, CUDA and OpenCL C share.
 *
 *     KERNEL(scale, ScaleArgs) { AT(a->x, at.i) *= a->factor; }
 *     LAUNCH(e, scale, box_of(n, 1, 1), &args);
 *
 * A body sees its arguments as `a` and its Point as `at`. It runs once for each point, in any
 * order, and must not read what another point of the same launch writes. Arguments are plain
 * data: numbers, views and scalars, with no pointer and no bool. */
#ifndef WISP_ENGINE_KERNEL_H
#define WISP_ENGINE_KERNEL_H

#include "engine/view.h"

/* The three forms. The bodies of a sum and a maximum return a Wide. */
#define KERNEL(name, Args) KERNEL_BY(name, Args, NO_TAG)
#define KERNEL_SUM(name, Args) KERNEL_SUM_BY(name, Args, NO_TAG)
#define KERNEL_MAX(name, Args) KERNEL_MAX_BY(name, Args, NO_TAG)

/* A tag is an int member of the arguments, in 0 … count − 1. The body is compiled once for each
 * value (at most 8 combinations), so a test of the member costs nothing. */
#define NO_TAG (1, 0, (void)0)
#define TAG(member, count) (count, a->member, a->member = tag)
#define TAGS(member, count, other, others)             \
    ((count) * (others), a->member + (count)*a->other, \
     (a->member = tag % (count), a->other = tag / (count)))

#define KERNEL_BY(name, Args, tags)                   \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)            \
    INLINE void name##_body(const Args *a, Point at); \
    ENGINE_MAP(name, Args)                            \
    KERNEL_BODY(name, Args, void)

#define KERNEL_SUM_BY(name, Args, tags) KERNEL_REDUCE(name, Args, Wide, (Wide)0, wide_add, tags)
#define KERNEL_MAX_BY(name, Args, tags) \
    KERNEL_REDUCE(name, Args, Wide, (Wide)-INFINITY, wide_max, tags)

/* Any reduction: the body returns a Type, and `combine` is associative and commutative, with the
 * expression `identity` as its neutral value. The order of combining depends on the box alone. */
#define KERNEL_REDUCE(name, Args, Type, identity, combine, tags) \
    KERNEL_REDUCTION(name, Args, Type, identity, combine, tags)  \
    KERNEL_BODY(name, Args, Type)

/* Both return at once, perhaps before the work is done; later calls see its results. The last
 * argument points to the kernel's Args, and may be a compound literal. */
#define LAUNCH(e, name, box, ...) name##_launch(e, box, __VA_ARGS__)
#define REDUCE(e, result, name, box, ...) name##_reduce(e, result, box, __VA_ARGS__)

/* What follows is for engines. */

#define KERNEL_BODY(name, Args, Type) \
    INLINE Type name##_body(const Args *a __attribute__((unused)), Point at __attribute__((unused)))

#define KERNEL_REDUCTION(name, Args, Type, identity, combine, tags)           \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)                                    \
    typedef char name##_fits_a_scalar[sizeof(Type) <= SCALAR_BYTES ? 1 : -1]; \
    INLINE Type name##_identity(void) {                                       \
        return identity;                                                      \
    }                                                                         \
    INLINE Type name##_combine(Type x, Type y) {                              \
        return combine(x, y);                                                 \
    }                                                                         \
    INLINE Type name##_body(const Args *a, Point at);                         \
    ENGINE_REDUCE(name, Args, Type)

#define TAG_COUNT(count, read, write) (count)
#define TAG_READ(count, read, write) (read)
#define TAG_WRITE(count, read, write) (write)

#define KERNEL_TAG_FUNCTIONS(name, Args, tags)                                                     \
    enum { name##_tags = TAG_COUNT tags };                                                         \
    typedef char name##_has_few_tags[name##_tags <= 8 ? 1 : -1];                                   \
    INLINE int name##_tag(const Args *a __attribute__((unused))) {                                 \
        return TAG_READ tags;                                                                      \
    }                                                                                              \
    INLINE void name##_fix_tag(Args *a __attribute__((unused)), int tag __attribute__((unused))) { \
        TAG_WRITE tags;                                                                            \
    }

/* Runs the statement `call(name, value)` with the tag's value as a constant. */
#define KERNEL_WITH_TAG(name, tag, call) \
    KERNEL_TAG_CASE(name, tag, call, 0)  \
    KERNEL_TAG_CASE(name, tag, call, 1)  \
    KERNEL_TAG_CASE(name, tag, call, 2)  \
    KERNEL_TAG_CASE(name, tag, call, 3)  \
    KERNEL_TAG_CASE(name, tag, call, 4)  \
    KERNEL_TAG_CASE(name, tag, call, 5)  \
    KERNEL_TAG_CASE(name, tag, call, 6)  \
    KERNEL_TAG_CASE(name, tag, call, 7)
#define KERNEL_TAG_CASE(name, tag, call, value)      \
    if ((value) < name##_tags && (tag) == (value)) { \
        call(name, value);                           \
    }

/* The engine's ENGINE_MAP and ENGINE_REDUCE, which turn a body into its launch. */
#include WISP_KERNEL_FORMS

/* A launch in which a point does the `work` of that many plain ones. An engine may use the hint. */
#ifndef LAUNCH_HEAVY
#define LAUNCH_HEAVY(e, name, box, work, ...) LAUNCH(e, name, box, __VA_ARGS__)
#endif

#endif

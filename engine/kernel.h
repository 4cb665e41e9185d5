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

#include "engine/sample.h"

/* The three forms. The bodies of a sum and a maximum return a Wide. */
#define KERNEL(name, Args) KERNEL_BY(name, Args, NO_TAG)
#define KERNEL_SUM(name, Args) KERNEL_SUM_BY(name, Args, NO_TAG)
#define KERNEL_MAX(name, Args) KERNEL_MAX_BY(name, Args, NO_TAG)

/* A tag is an int member of the arguments, in 0 … count − 1. The body is compiled once for each
 * value (at most 8 combinations), so a test of the member costs nothing. */
#define NO_TAG TAGS_OF(1, 0, (void)0)
#define TAG(member, count) TAGS_OF(count, a->member, a->member = tag % (count))
#define TAGS(member, count, other, others)                    \
    TAGS_OF((count) * (others), a->member + (count)*a->other, \
            (a->member = tag % (count), a->other = tag / (count) % (others)))

/* Those tags, and a flag that matters only inside the Box `patch` of the arguments. Outside it both
 * values must give the same result, and an engine may use 0. An empty box means everywhere. */
#define TAGS_AND_PATCH(tags, flag, patch)                          \
    (2 * TAG_COUNT tags, TAG_READ tags + TAG_COUNT tags * a->flag, \
     (TAG_WRITE tags, a->flag = tag / TAG_COUNT tags), TAG_READ tags, a->patch)
#define TAGS_WITHIN(member, count, flag, patch) TAGS_AND_PATCH(TAG(member, count), flag, patch)

#define KERNEL_BY(name, Args, tags)                   \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)            \
    INLINE void name##_body(const Args *a, Point at); \
    ENGINE_MAP(name, Args)                            \
    KERNEL_BODY(name, Args, void)

/* A plain kernel with divergent control flow, such as loops and early returns. No compiler
 * vectorises it, so an engine may skip building vector versions. */
#define KERNEL_BRANCHING(name, Args, tags)            \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)            \
    INLINE void name##_body(const Args *a, Point at); \
    ENGINE_BRANCHING(name, Args)                      \
    KERNEL_BODY(name, Args, void)

#define KERNEL_SUM_BY(name, Args, tags) KERNEL_REDUCE(name, Args, Wide, (Wide)0, wide_add, tags)
#define KERNEL_MAX_BY(name, Args, tags) \
    KERNEL_REDUCE(name, Args, Wide, (Wide)-INFINITY, wide_max, tags)

/* Any reduction: the body returns a Type, and `combine` is associative and commutative, with the
 * expression `identity` as its neutral value. The order of combining depends on the box alone. */
#define KERNEL_REDUCE(name, Args, Type, identity, combine, tags) \
    KERNEL_REDUCTION(name, Args, Type, identity, combine, tags)  \
    KERNEL_BODY(name, Args, Type)

/* A sum whose terms are Reals, and whose result is a Wide. An engine may add the terms in short
 * runs before it widens them, which is faster. So they must be far from overflow. */
#define KERNEL_DOT(name, Args, tags)                       \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)                 \
    KERNEL_MONOID(name, Wide, (Wide)0, wide_add)           \
    INLINE Real name##_term_body(const Args *a, Point at); \
    ENGINE_DOT(name, Args)                                 \
    KERNEL_BODY(name##_term, Args, Real)

/* A plain kernel and a reduction that run, in each row of the box, only over the RowSpan that
 * `span(a, j, k)` returns. */
#define KERNEL_SPARSE(name, Args, span, tags)               \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)                  \
    INLINE void name##_point_body(const Args *a, Point at); \
    ENGINE_SPARSE(name, Args, span)                         \
    KERNEL_BODY(name##_point, Args, void)

#define KERNEL_SPARSE_REDUCE(name, Args, span, Type, identity, combine, tags) \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)                                    \
    KERNEL_MONOID(name, Type, identity, combine)                              \
    INLINE Type name##_point_body(const Args *a, Point at);                   \
    ENGINE_SPARSE_REDUCE(name, Args, span, Type)                              \
    KERNEL_BODY(name##_point, Args, Type)

/* A plain kernel whose body also sees `sample`, a field interpolated at a displaced point as by
 * sampling_interpolate.
 *
 * Its arguments have a Sampling named `sampling`, and `displacement(a, at)` returns a Vec3.
 * Where the displacement varies slowly from point to point, an engine can do this
 * faster than sample_field. */
#define KERNEL_SAMPLING(name, Args, displacement, tags)           \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)                        \
    INLINE void name##_use(const Args *a, Point at, Real sample); \
    ENGINE_SAMPLING(name, Args, displacement)                     \
    INLINE void name##_use(const Args *a, Point at, Real sample)

/* A kernel whose planes are stages. LAUNCH_STAGES runs them in turn, so a point may read what an
 * earlier plane wrote. A device takes one launch for all, on a single group of threads, so a plane
 * should have at most STAGE_POINTS. */
#define KERNEL_STAGED(name, Args)                     \
    KERNEL_TAG_FUNCTIONS(name, Args, NO_TAG)          \
    INLINE void name##_body(const Args *a, Point at); \
    ENGINE_STAGED(name, Args)                         \
    KERNEL_BODY(name, Args, void)

enum { STAGE_POINTS = 4096 };

/* Both return at once, perhaps before the work is done; later calls see its results. The last
 * argument points to the kernel's Args, and may be a compound literal. */
#define LAUNCH(e, name, box, ...) name##_launch(e, box, __VA_ARGS__)
#define REDUCE(e, result, name, box, ...) name##_reduce(e, result, box, __VA_ARGS__)

/* The rest of this file is for those who implement an engine. */

/* The symbol by which the host finds a kernel's device code. The library's own kernels have other
 * symbols than a user's, so their names cannot clash. */
#ifdef WISP_OWN_KERNELS
#define KERNEL_SYMBOL(name) wisp_own_kernel_##name
#else
#define KERNEL_SYMBOL(name) wisp_kernel_##name
#endif

#define KERNEL_BODY(name, Args, Type) \
    INLINE Type name##_body(const Args *a __attribute__((unused)), Point at __attribute__((unused)))

#define KERNEL_MONOID(name, Type, identity, combine)                          \
    typedef char name##_fits_a_scalar[sizeof(Type) <= SCALAR_BYTES ? 1 : -1]; \
    INLINE Type name##_identity(void) {                                       \
        return identity;                                                      \
    }                                                                         \
    INLINE Type name##_combine(Type x, Type y) {                              \
        return combine(x, y);                                                 \
    }

#define KERNEL_REDUCTION(name, Args, Type, identity, combine, tags) \
    KERNEL_TAG_FUNCTIONS(name, Args, tags)                          \
    KERNEL_MONOID(name, Type, identity, combine)                    \
    INLINE Type name##_body(const Args *a, Point at);               \
    ENGINE_REDUCE(name, Args, Type)

#define TAGS_OF(count, read, write) (count, read, write, read, box_of(0, 0, 0))
#define TAG_COUNT(count, read, write, plain, patch) (count)
#define TAG_READ(count, read, write, plain, patch) (read)
#define TAG_WRITE(count, read, write, plain, patch) (write)
#define TAG_PLAIN(count, read, write, plain, patch) (plain)
#define TAG_PATCH(count, read, write, plain, patch) (patch)

#define KERNEL_TAG_FUNCTIONS(name, Args, tags)                                                     \
    enum { name##_tags = TAG_COUNT tags };                                                         \
    typedef char name##_has_few_tags[name##_tags <= 8 ? 1 : -1];                                   \
    INLINE int name##_tag(const Args *a __attribute__((unused))) {                                 \
        return TAG_READ tags;                                                                      \
    }                                                                                              \
    INLINE int name##_plain_tag(const Args *a __attribute__((unused))) {                           \
        return TAG_PLAIN tags;                                                                     \
    }                                                                                              \
    INLINE Box name##_patch(const Args *a __attribute__((unused))) {                               \
        return TAG_PATCH tags;                                                                     \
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

#ifndef ENGINE_BRANCHING
#define ENGINE_BRANCHING ENGINE_MAP
#endif

#ifdef ENGINE_STAGED
#define LAUNCH_STAGES LAUNCH
#else
#define ENGINE_STAGED ENGINE_BRANCHING
#define LAUNCH_STAGES(e, name, box, ...)                           \
    for (int stage = (box).low[2]; stage < (box).high[2]; stage++) \
    LAUNCH(e, name, box_plane(box, stage), __VA_ARGS__)
#endif

#ifndef ENGINE_SAMPLING
#define ENGINE_SAMPLING(name, Args, displacement)                              \
    INLINE void name##_body(const Args *a, Point at) {                         \
        const Vec3 shift = vec3_scaled(displacement(a, at), a->sampling.gain); \
        name##_use(a, at, sampling_interpolate(&a->sampling, at, shift));      \
    }                                                                          \
    ENGINE_MAP(name, Args)
#endif

#ifndef ENGINE_DOT
#define ENGINE_DOT(name, Args)                         \
    INLINE Wide name##_body(const Args *a, Point at) { \
        return (Wide)name##_term_body(a, at);          \
    }                                                  \
    ENGINE_REDUCE(name, Args, Wide)
#endif

#ifndef ENGINE_SPARSE
#define ENGINE_SPARSE(name, Args, span)                \
    INLINE void name##_body(const Args *a, Point at) { \
        if (row_span_holds(span(a, at.j, at.k), at.i)) \
            name##_point_body(a, at);                  \
    }                                                  \
    ENGINE_MAP(name, Args)
#define ENGINE_SPARSE_REDUCE(name, Args, span, Type)                                \
    INLINE Type name##_body(const Args *a, Point at) {                              \
        return row_span_holds(span(a, at.j, at.k), at.i) ? name##_point_body(a, at) \
                                                         : name##_identity();       \
    }                                                                               \
    ENGINE_REDUCE(name, Args, Type)
#endif

/* As LAUNCH, with the hint that one point costs as much as `work` ordinary ones. */
#ifndef LAUNCH_HEAVY
#define LAUNCH_HEAVY(e, name, box, work, ...) LAUNCH(e, name, box, __VA_ARGS__)
#endif

#endif

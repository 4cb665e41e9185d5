/* The least that an engine can be, as docs/engines.md describes it: plain loops on one thread. */
#ifndef MINE_FORMS_H
#define MINE_FORMS_H

#include "engine/engine.h"

bool engine_may_launch(Engine *e, const char *kernel, int tag, int tags);

static inline Point nth_point(Box box, Int64 n) {
    const int ni = box_length(box, 0), nj = box_length(box, 1);
    return point_of(box.low[0] + (int)(n % ni), box.low[1] + (int)(n / ni % nj),
                    box.low[2] + (int)(n / ni / nj));
}

#define ENGINE_MAP(name, Args)                                            \
    INLINE void name##_body(const Args *a, Point at);                     \
    static inline void name##_launch(Engine *e, Box box, const Args *a) { \
        if (engine_may_launch(e, #name, name##_tag(a), name##_tags))      \
            for (Int64 n = 0, count = box_points(box); n < count; n++)    \
                name##_body(a, nth_point(box, n));                        \
    }

#define ENGINE_REDUCE(name, Args, Type)                                                     \
    static inline Type name##_halves(const Args *a, Box box, Int64 first, Int64 count) {    \
        if (count < 2)                                                                      \
            return count ? name##_body(a, nth_point(box, first)) : name##_identity();       \
        return name##_combine(name##_halves(a, box, first, count / 2),                      \
                              name##_halves(a, box, first + count / 2, count - count / 2)); \
    }                                                                                       \
    static inline void name##_reduce(Engine *e, Scalar result, Box box, const Args *a) {    \
        if (engine_may_launch(e, #name, name##_tag(a), name##_tags))                        \
            SCALAR_AS(Type, result) = name##_halves(a, box, 0, box_points(box));            \
    }

#endif

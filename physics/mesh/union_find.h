/* Disjoint sets (union-find) with path halving. A set's root is its lowest member. */
#ifndef WISP_PHYSICS_MESH_UNION_FIND_H
#define WISP_PHYSICS_MESH_UNION_FIND_H

#include "base/error.h"

/* Makes `count` singleton sets, numbered from 0. The caller frees the array. */
static inline int32_t *union_find_create(int64_t count, WispError *error) {
    int32_t *const sets = error_calloc(error, count, sizeof *sets);
    for (int32_t member = 0; sets && member < count; member++)
        sets[member] = member;
    return sets;
}

static inline int32_t union_find_root(int32_t *sets, int32_t member) {
    while (sets[member] != member)
        member = sets[member] = sets[sets[member]];
    return member;
}

static inline void union_find_merge(int32_t *sets, int32_t a, int32_t b) {
    a = union_find_root(sets, a);
    b = union_find_root(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
}

#endif

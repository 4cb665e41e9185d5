/* The part of sample_lanes.h for a row in which every point moves by less than a cell. Each corner
 * is then the point itself or a direct neighbour, so no index has to be computed. */

INLINE Lanes lanes_abs(Lanes x) {
    return LANES(andnot)(all(-(Real)0), x);
}

/* Whether sample_near applies. It excludes the last face, which has no ghost above it. */
INLINE bool row_stays_near(const Sampling *s, Point first, const CpuSegment *r) {
    const int *n = s->grid.n;
    return !r->is_far && first.i + r->count <= n[0] && first.j < n[1] && first.k < n[2];
}

/* A move along one axis. */
typedef struct {
    Lanes distance;
    Mask goes_down;
    ptrdiff_t step;
} Move;

INLINE Lanes along_i(const Real *from, const Move *moves) {
    const Lanes beside = lanes_merge(LANES(loadu)(from + 1), moves->goes_down, from - 1);
    return lanes_mix(LANES(loadu)(from), beside, moves->distance);
}

/* In most vectors all lanes move in one direction, so only one neighbouring row or plane is
 * read. */
#define ALONG(name, axis, inner)                                              \
    INLINE Lanes name(const Real *from, const Move *moves) {                  \
        const Move *m = moves + (axis);                                       \
        const unsigned downs = mask_bits(m->goes_down);                       \
        Lanes beside;                                                         \
        if (downs == 0)                                                       \
            beside = inner(from + m->step, moves);                            \
        else if (downs == ALL_LANES)                                          \
            beside = inner(from - m->step, moves);                            \
        else                                                                  \
            beside = lanes_choose(inner(from + m->step, moves), m->goes_down, \
                                  inner(from - m->step, moves));              \
        return lanes_mix(inner(from, moves), beside, m->distance);            \
    }
ALONG(along_j, 1, along_i)
ALONG(along_k, 2, along_j)

INLINE void sample_near(const Sampling *given, Point first, int dimensions, CpuSegment *r) {
    const Sampling s = *given; /* a local copy, which the stores cannot alias */
    const int c = grid_index(&s.grid, first), count = r->count;
    for (int i = 0; i < count; i += WIDTH) {
        Move moves[3];
        UNROLL
        for (int axis = 0; axis < dimensions; axis++) {
            const Lanes shift = LANES(load)(r->shift[axis] + i);
            moves[axis] =
                (Move){lanes_abs(shift), lanes_less(shift, all(0)), grid_step(&s.grid, axis)};
        }
        const Real *from = &AT(s.field, c + i);
        fetch_ahead(&s, c + i);
        LANES(store)(r->value + i, dimensions == 2 ? along_j(from, moves) : along_k(from, moves));
    }
}

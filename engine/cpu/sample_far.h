/* The part of sample_lanes.h that handles displacements of any size.
 *
 * Points that move by the same whole number of cells have contiguous corner values, so one vector
 * load serves them all. A smooth flow has one or two such groups in a vector. Even with a group for
 * each point, this is about as fast as a gather. */

static const Real lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* The values that are constant along a row. */
typedef struct {
    Grid grid;
    const Real *start; /* of the first point */
    int index[3], first[3], last[3], period_start[3];
    Real period[3];
} Row;

INLINE Row row_of(const Sampling *s, Point first) {
    Row row = {s->grid,
               &AT(s->field, grid_index(&s->grid, first)),
               {first.i, first.j, first.k},
               .period = {s->period.x, s->period.y, s->period.z}};
    for (int axis = 0; axis < 3; axis++) {
        row.first[axis] = sample_first(&s->grid, axis);
        row.last[axis] = sample_last(&s->grid, s->location, axis);
        row.period_start[axis] = grid_period_start(&s->grid, axis);
    }
    return row;
}

/* The vector form of `wrapped` and `between`. Returns the whole cells, and leaves the fraction in
 * *shift. */
INLINE Offsets split(const Row *row, int axis, int i, Lanes *shift) {
    const Lanes ahead = axis == 0 ? LANES(loadu)(lane_numbers) : all(0);
    const int first = row->index[axis] + (axis == 0 ? i : 0);
    const Lanes index = all((Real)first) + ahead,
                room = all((Real)(row->last[axis] - first)) - ahead;
    const Real period = row->period[axis];
    if (period > 0)
        *shift -=
            period *
            LANES(floor)((index + ((Real)0.5 - (Real)row->period_start[axis]) + *shift) / period);
    const Lanes held = LANES(min)(LANES(max)(*shift, (Real)row->first[axis] - index), room);
    const Lanes whole = LANES(min)(LANES(floor)(held), room - 1);
    *shift = held - whole;
    return offsets_of(whole);
}

/* For each point: the offset from the point to its lowest corner, and the fractions past it. */
typedef struct {
    _Alignas(64) int offset[CPU_SEGMENT];
    Real fraction[3][CPU_SEGMENT];
} Places;

INLINE void find_places(const Row *row, int count, int dimensions, const CpuSegment *r, Places *p) {
    for (int i = 0; i < count; i += WIDTH) {
        Offsets offsets = OFFSETS(set1_epi32)(0);
        UNROLL
        for (int axis = 0; axis < dimensions; axis++) {
            Lanes shift = LANES(load)(r->shift[axis] + i);
            const Offsets cells = split(row, axis, i, &shift);
            const Offsets step = OFFSETS(set1_epi32)(grid_step(&row->grid, axis));
            offsets =
                axis == 0 ? cells : OFFSETS(add_epi32)(offsets, OFFSETS(mullo_epi32)(cells, step));
            LANES(store)(p->fraction[axis] + i, shift);
        }
        memcpy(p->offset + i, &offsets, sizeof offsets);
    }
}

INLINE const Real *corner_of(const Row *row, const Real *lowest, int n) {
    return lowest + (n & 1) + (n & 2 ? row->grid.row : 0) + (n & 4 ? row->grid.plane : 0);
}

/* A load for any one point reaches less than a vector past the field, which stays in its
 * padding. */
INLINE void load_corners(const Row *row, const Real *start, const int *each, unsigned left,
                         int dimensions, Lanes corners[8]) {
    const int count = 1 << dimensions;
    Offsets offsets;
    memcpy(&offsets, each, sizeof offsets);
    UNROLL
    for (int n = 0; n < count; n++)
        corners[n] = LANES(loadu)(corner_of(row, start + each[0], n));
    left &= ~mask_bits(offsets_equal(offsets, each[0]));
    while (left) {
        const int offset = each[__builtin_ctz(left)];
        const Mask group = offsets_equal(offsets, offset);
        UNROLL
        for (int n = 0; n < count; n++)
            corners[n] = lanes_merge(corners[n], group, corner_of(row, start + offset, n));
        left &= ~mask_bits(group);
    }
}

INLINE Lanes mix_corners(const Lanes corners[8], int dimensions, const Places *p, int i) {
    const int count = 1 << dimensions;
    Lanes s[8];
    UNROLL
    for (int n = 0; n < count; n++)
        s[n] = corners[n];
    UNROLL
    for (int axis = 0; axis < dimensions; axis++) {
        const size_t pairs = (size_t)1 << (dimensions - 1 - axis);
        UNROLL
        for (size_t n = 0; n < pairs; n++)
            s[n] = lanes_mix(s[2 * n], s[2 * n + 1], LANES(load)(p->fraction[axis] + i));
    }
    return s[0];
}

/* Uses two loops, because the dependency chain of a single one would be too long for the processor
 * to overlap iterations. */
INLINE void sample_far(const Sampling *given, Point first, int dimensions, CpuSegment *r) {
    const Sampling s = *given; /* a local copy, which the stores cannot alias */
    const Row row = row_of(&s, first);
    const int c = grid_index(&s.grid, first), count = r->count;
    Places p;
    find_places(&row, count, dimensions, r, &p);
    for (int i = 0; i < count; i += WIDTH) {
        Lanes corners[8];
        fetch_ahead(&s, c + i);
        load_corners(&row, row.start + i, p.offset + i, lanes_in_row(count, i), dimensions,
                     corners);
        LANES(store)(r->value + i, mix_corners(corners, dimensions, &p, i));
    }
}

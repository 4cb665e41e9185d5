/* sampling_interpolate for vectors of neighbouring points, with no gather. The including file
 * defines the vector types and operations, and this file defines the function SAMPLER.
 *
 * Points that move by the same whole number of cells have contiguous corner values, so one vector
 * load serves them all. A smooth flow has one or two such groups in a vector. Even with a group for
 * each point, this is about as fast as a gather. */

enum { WIDTH = sizeof(Lanes) / sizeof(Real) };

#define all LANES(set1)

static const Real lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* A bit mask of the lanes that lie within the row. */
INLINE unsigned lanes_in_row(int count, int first) {
    return (1U << int_min(count - first, WIDTH)) - 1;
}

INLINE Lanes lanes_mix(Lanes x, Lanes y, Lanes fraction) {
    return LANES(fmadd)(fraction, y - x, x);
}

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

/* The vectors that hold a shift which is not short. */
typedef struct {
    _Alignas(64) int offset[CPU_SEGMENT]; /* from each point to its lowest corner */
    int first[CPU_SEGMENT / WIDTH];
    unsigned lanes[CPU_SEGMENT / WIDTH];
    int count;
} Places;

INLINE void find_long_shifts(const CpuSegment *r, Places *p) {
    int found = 0;
    for (int i = 0; i < r->count; i += WIDTH) {
        const unsigned lanes = mask_bits(lanes_less(all(SHIFT_SHORT), LANES(load)(r->length + i))) &
                               lanes_in_row(r->count, i);
        p->first[found] = i;
        p->lanes[found] = lanes;
        found += lanes != 0;
    }
    p->count = found;
}

/* Leaves each shift's fraction of a cell in its place. */
INLINE void find_corners(const Row *row, int dimensions, CpuSegment *r, Places *p) {
    for (int n = 0, count = p->count; n < count; n++) {
        const int i = p->first[n];
        Offsets offsets = OFFSETS(set1_epi32)(0);
        UNROLL
        for (int axis = 0; axis < dimensions; axis++) {
            Lanes shift = LANES(load)(r->shift[axis] + i);
            const Offsets cells = split(row, axis, i, &shift);
            const Offsets step = OFFSETS(set1_epi32)(grid_step(&row->grid, axis));
            offsets =
                axis == 0 ? cells : OFFSETS(add_epi32)(offsets, OFFSETS(mullo_epi32)(cells, step));
            LANES(store)(r->shift[axis] + i, shift);
        }
        memcpy(p->offset + i, &offsets, sizeof offsets);
    }
}

INLINE const Real *corner_of(const Row *row, const Real *lowest, int n) {
    return lowest + (n & 1) + (n & 2 ? row->grid.row : 0) + (n & 4 ? row->grid.plane : 0);
}

/* For the lanes in `left`. A load for any one point reaches less than a vector past the field,
 * which stays in its padding. */
INLINE void load_corners(const Row *row, const Real *start, const int *each, unsigned left,
                         int dimensions, Lanes corners[8]) {
    const int count = 1 << dimensions, first = each[__builtin_ctz(left)];
    Offsets offsets;
    memcpy(&offsets, each, sizeof offsets);
    UNROLL
    for (int n = 0; n < count; n++)
        corners[n] = LANES(loadu)(corner_of(row, start + first, n));
    left &= ~mask_bits(offsets_equal(offsets, first));
    while (left) {
        const int offset = each[__builtin_ctz(left)];
        const Mask group = offsets_equal(offsets, offset);
        UNROLL
        for (int n = 0; n < count; n++)
            corners[n] = lanes_merge(corners[n], group, corner_of(row, start + offset, n));
        left &= ~mask_bits(group);
    }
}

/* It overwrites the corners. */
INLINE Lanes mix_corners(Lanes corners[8], int dimensions, const CpuSegment *r, int i) {
    UNROLL
    for (int axis = 0; axis < dimensions; axis++) {
        const size_t pairs = (size_t)1 << (dimensions - 1 - axis);
        UNROLL
        for (size_t n = 0; n < pairs; n++)
            corners[n] =
                lanes_mix(corners[2 * n], corners[2 * n + 1], LANES(load)(r->shift[axis] + i));
    }
    return corners[0];
}

INLINE Lanes blend(Lanes in_simplex, Lanes in_cell, Lanes length) {
    const Lanes share =
        LANES(max)((SHIFT_LONG - length) * (1 / (SHIFT_LONG - SHIFT_SHORT)), all(0));
    return lanes_choose(in_simplex, lanes_less(share, all(1)),
                        lanes_mix(in_cell, in_simplex, share));
}

/* Uses several loops, because the dependency chain of a single one would be too long for the
 * processor to overlap iterations. */
INLINE void sample_row(const Sampling *s, Point first, int dimensions, CpuSegment *r) {
    const Row row = row_of(s, first);
    Places p;
    find_long_shifts(r, &p);
    find_corners(&row, dimensions, r, &p);
    for (int n = 0, count = p.count; n < count; n++) {
        const int i = p.first[n];
        Lanes corners[8];
        load_corners(&row, row.start + i, p.offset + i, p.lanes[n], dimensions, corners);
        LANES(store)
        (r->value + i, blend(LANES(load)(r->value + i), mix_corners(corners, dimensions, r, i),
                             LANES(load)(r->length + i)));
    }
}

void SAMPLER(const Sampling *s, int i, int j, int k, CpuSegment *r) {
    if (s->grid.is_2d)
        sample_row(s, point_of(i, j, k), 2, r);
    else
        sample_row(s, point_of(i, j, k), 3, r);
}

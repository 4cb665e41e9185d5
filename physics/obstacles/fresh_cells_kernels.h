#include "engine/kernel.h"
#include "engine/wrap.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/obstacles/shapes.h"

typedef struct {
    Grid grid;
    CutCells cut_cells;
    Box cells;   /* all others are kept */
    View links;  /* which faces are open; whole numbers, since scratch must stay finite Reals */
    View levels; /* how many links away the nearest kept cell is */
    View donors, excess, field, to;
    int has_scalars;
    int mask, axis;
    Real cost;
} FreshCellArgs;

/* A bit for each direction whose face is open, before the move and after it. */
enum { LINKS_BEFORE = 0x3f, LINKS_AFTER = 0x3f << 6 };

#define UNREACHED ((Real)1e6)

INLINE int open_directions(const FreshCellArgs *a, int c) {
    int links = 0;
    FOR_DIRECTIONS (direction, &a->grid)
        links |= (cell_aperture(&a->grid, &a->cut_cells, c, direction) > 0) << direction;
    return links;
}

/* The volumes wait in `levels` meanwhile. */
KERNEL(fresh_cell_before, FreshCellArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->links, c) = (Real)open_directions(a, c);
    AT(a->levels, c) = AT(a->cut_cells.volume, c);
}

/* Whether no wall can have passed over the centre x, which is now that far from the nearest. */
INLINE int is_surely_kept(const CutCells *s, Vec3 x, Real distance) {
    int is_kept = 1;
    for (int n = 0; n < s->count && is_kept; n++) {
        const Real travel = AT_AS(ShapeMotion, s->motions, n).travel;
        const Vec3 margin = vec3_of(travel, travel, travel);
        if (travel == 0 || distance > travel + 1 ||
            !point_is_within(x, vec3_minus(AT_AS(ShapeMotion, s->motions, n).low, margin),
                             vec3_plus(AT_AS(ShapeMotion, s->motions, n).high, margin)))
            continue;
        const GridShape before = AT_AS(ShapeMotion, s->motions, n).before,
                        after = AT_AS(ShapeMotion, s->motions, n).after;
        const Real was = shape_surface(&before, x).distance, is = shape_surface(&after, x).distance;
        is_kept = was > 0 && is > 0 && was + is > travel + (Real)0.5;
    }
    return is_kept;
}

/* Each cell keeps its fluid, whatever its open volume now is. */
KERNEL_BRANCHING(fresh_cell_after, FreshCellArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    const Real before = AT(a->levels, c), after = AT(a->cut_cells.volume, c);
    if (a->has_scalars)
        AT(a->excess, c) += before - after;
    AT(a->links, c) += (Real)(open_directions(a, c) << 6);
    const int is_kept = before > 0 && after > 0 &&
                        is_surely_kept(&a->cut_cells, position_of(&a->grid, AT_CENTERS, at),
                                       AT(a->cut_cells.distance, c));
    AT(a->levels, c) = is_kept ? 0 : UNREACHED;
}

/* The cell may be a periodic image. */
INLINE int is_swept(const FreshCellArgs *a, Point at) {
    int is_inside = 1;
    FOR_AXES (axis, &a->grid) {
        const int index = wrap_index(point_along(at, axis), a->grid.n[axis]);
        is_inside &= (index >= a->cells.low[axis]) & (index < a->cells.high[axis]);
    }
    return is_inside;
}

/* The level of the neighbour in that direction, if the face is open whenever `mask` asks. */
INLINE Real linked_level(const FreshCellArgs *a, Point at, int direction, int mask) {
    const int c = grid_index(&a->grid, at), wanted = mask & 0x41 << direction;
    const Point next = cell_neighbor(&a->grid, at, direction);
    if (((int)AT(a->links, c) & wanted) != wanted || grid_index(&a->grid, next) == c)
        return UNREACHED;
    return is_swept(a, next) ? AT(a->levels, grid_index(&a->grid, next)) : 0;
}

/* One round of a breadth-first search; counts the cells that it reaches. A face that is open both
 * before and after the move joins two cells that are both kept, or neither. */
KERNEL_SUM(fresh_cell_flood, FreshCellArgs) {
    const int c = grid_index(&a->grid, at);
    const Real own = AT(a->levels, c);
    Real level = own;
    if (own == UNREACHED && AT(a->links, c) != 0)
        for (int direction = 0; direction < 2 * grid_dimensions(&a->grid); direction++)
            level = real_min(level, linked_level(a, at, direction, a->mask) + a->cost);
    AT(a->to, c) = level;
    return (Wide)(level < own);
}

KERNEL(fresh_cell_copy_level, FreshCellArgs) {
    AT(a->to, grid_index(&a->grid, at)) = AT(a->levels, grid_index(&a->grid, at));
}

/* Walks down the levels, each time through the most open face. */
KERNEL_BRANCHING(fresh_cell_find_donor, FreshCellArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    Point donor = at;
    for (int level = (int)AT(a->levels, c); level > 0 && (Real)level < UNREACHED; level--) {
        Real widest = 0;
        int way = 0;
        for (int direction = 0; direction < 2 * grid_dimensions(&a->grid); direction++) {
            const Real aperture =
                cell_aperture(&a->grid, &a->cut_cells, grid_index(&a->grid, donor), direction);
            if (aperture > widest && linked_level(a, donor, direction, LINKS_AFTER) < (Real)level) {
                widest = aperture;
                way = direction;
            }
        }
        donor = cell_neighbor(&a->grid, donor, way);
    }
    AT_AS(int, a->donors, c) = grid_index(&a->grid, donor) - c;
}

/* The two cells of the face `at`. They are the same cell unless both are swept. */
typedef struct {
    Point below, above;
} FaceCells;

INLINE FaceCells cells_of_face(const FreshCellArgs *a, Point at) {
    const int index = point_along(at, a->axis), is_last = index == grid_length(&a->grid, a->axis);
    const FaceCells inner = {point_moved(at, a->axis, -1), at};
    if (index > a->cells.low[a->axis] && index < a->cells.high[a->axis])
        return inner;
    const Point own = is_last ? point_moved(at, a->axis, -1) : at;
    const Point other = cell_neighbor(&a->grid, own, 2 * a->axis + is_last);
    const FaceCells both = {is_last ? own : other, is_last ? other : own};
    const FaceCells none = {own, own};
    return is_swept(a, own) && is_swept(a, other) ? both : none;
}

INLINE Real fluid_in(const FreshCellArgs *a, int c) {
    return real_max(AT(a->cut_cells.volume, c) + AT(a->excess, c), 0);
}

/* A cell sends all of its fluid toward a lower level. */
KERNEL_BRANCHING(fresh_cell_drain, FreshCellArgs, TAG(axis, 3)) {
    const FaceCells cells = cells_of_face(a, at);
    const int below = grid_index(&a->grid, cells.below), above = grid_index(&a->grid, cells.above);
    Real flux = 0;
    if (below != above && ((int)AT(a->links, above) >> 2 * a->axis & 1)) {
        const Real drop = AT(a->levels, below) - AT(a->levels, above);
        flux = drop > 0 ? fluid_in(a, below) : drop < 0 ? -fluid_in(a, above) : 0;
    }
    AT(a->to, grid_index(&a->grid, at)) = flux;
}

/* An empty cell takes its donor's value, or zero. Donors are kept cells, which this does not write.
 * A pocket that could not drain keeps what it holds. */
KERNEL_BRANCHING(fresh_cell_reset, FreshCellArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at), donor = AT_AS(int, a->donors, c);
    if (AT(a->levels, c) > 0 && (AT(a->levels, c) < UNREACHED || fluid_in(a, c) < (Real)1e-6))
        AT(a->field, c) = donor != 0 ? AT(a->field, c + donor) : 0;
}

/* What cell `to` takes from its neighbour `from`, to become half full. */
INLINE Real fill_from(const FreshCellArgs *a, int from, int to) {
    const Real lack = AT(a->cut_cells.volume, to) / 2 - fluid_in(a, to);
    return lack > 0 ? real_max(real_min(lack, (fluid_in(a, from) - fluid_in(a, to)) / 3), 0) : 0;
}

KERNEL_BRANCHING(fresh_cell_fill, FreshCellArgs, TAG(axis, 3)) {
    const FaceCells cells = cells_of_face(a, at);
    const int below = grid_index(&a->grid, cells.below), above = grid_index(&a->grid, cells.above);
    const int face = grid_index(&a->grid, at);
    AT(a->to, face) = below != above && face_aperture(&a->cut_cells, a->axis, face) > 0
                          ? fill_from(a, below, above) - fill_from(a, above, below)
                          : 0;
}

typedef struct {
    Grid grid;
    CutCells cut_cells;
    int location;
    View donors, field, gathered;
} DonorArgs;

/* A face between a fresh cell and a kept one was closed, if it is open now. */
KERNEL_BRANCHING(fresh_cell_gather, DonorArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    int donor = AT_AS(int, a->donors, c);
    if (a->location != AT_CENTERS) {
        const int step = grid_step(&a->grid, a->location);
        donor = donor != 0 ? donor : AT_AS(int, a->donors, c - step);
        donor = face_aperture(&a->cut_cells, a->location, c + donor) > 0 ? donor : 0;
    }
    AT(a->gathered, c) = AT(a->field, c + donor);
}

KERNEL(fresh_cell_copy, DonorArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->field, c) = AT(a->gathered, c);
}

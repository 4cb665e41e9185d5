#include "physics/boundary/patches.h"

#define FOR_AXES_ALONG(axis, side, d) \
    FOR_AXES (axis, &(d)->grid)       \
        if ((axis) != (side) / 2)

Rectangle side_piece(const Domain *d, int side, int location, Point at) {
    double low[3] = {0}, high[3] = {0};
    const int place = side % 2 * d->grid.n[side / 2];
    low[side / 2] = high[side / 2] = place;
    FOR_AXES_ALONG (axis, side, d) {
        const int n = d->grid.n[axis], is_face = axis == location;
        const double middle =
            int_min(int_max(point_along(at, axis), 0), n - !is_face) + (is_face ? 0 : 0.5);
        low[axis] = fmax(middle - 0.5, 0);
        high[axis] = fmin(middle + 0.5, n);
    }
    Rectangle piece;
    domain_to_metres(d, low, piece.low);
    domain_to_metres(d, high, piece.high);
    return piece;
}

/* Whole cells may make the box a little shorter than was asked for. A patch at its far end then
 * moves in with that end. */
static Rectangle patch_place(const Domain *d, int side, int index) {
    const Patch *patch = side_patch(scene_side(d->scene, side), index);
    Rectangle r = {0};
    FOR_AXES_ALONG (axis, side, d) {
        const double origin = d->scene->grid.origin[axis], end = origin + d->grid.n[axis] * d->h;
        const double high = fmin(patch->max[axis], fmax(origin + d->scene->domain.size[axis], end));
        const double overhang = patch->min[axis] > origin ? fmax(high - end, 0) : 0;
        r.low[axis] = patch->min[axis] - overhang;
        r.high[axis] = high - overhang;
    }
    return r;
}

static double patch_share(const Domain *d, int side, int index, Rectangle *piece) {
    const Rectangle patch = patch_place(d, side, index);
    double share = 1;
    FOR_AXES_ALONG (axis, side, d) {
        const double length = piece->high[axis] - piece->low[axis];
        piece->low[axis] = fmax(piece->low[axis], patch.low[axis]);
        piece->high[axis] = fmin(piece->high[axis], patch.high[axis]);
        share *= fmax(piece->high[axis] - piece->low[axis], 0) / length;
    }
    return share;
}

double part_share(const Domain *d, int side, int part, Rectangle *piece) {
    const int patches = scene_side(d->scene, side)->patches.count;
    double share = part < patches ? patch_share(d, side, part, piece) : 1;
    for (int n = 0; part == patches && n < patches; n++) {
        Rectangle copy = *piece;
        share -= patch_share(d, side, n, &copy);
    }
    return share > 1e-9 ? share : 0; /* less is rounding, where an edge lies between two cells */
}

bool side_is_open_at(const Domain *d, int side, Point cell) {
    const Side *all = scene_side(d->scene, side);
    FOR_PARTS_OF_SIDE (part, all) {
        if (side_part(all, part)->type != SIDE_OPEN)
            continue;
        Rectangle piece = side_piece(d, side, AT_CENTERS, cell);
        if (part_share(d, side, part, &piece) > 0)
            return true;
    }
    return false;
}

Box part_cells(const Domain *d, int side, int part) {
    Box cells = domain_side_cells(d, side / 2, side % 2);
    if (part == scene_side(d->scene, side)->patches.count)
        return cells;
    const Rectangle patch = patch_place(d, side, part);
    FOR_AXES_ALONG (axis, side, d) {
        cells.low[axis] = (int)fmax(floor(domain_to_cells(d, patch.low, axis)), 0);
        cells.high[axis] = (int)fmin(ceil(domain_to_cells(d, patch.high, axis)), d->grid.n[axis]);
    }
    return cells;
}

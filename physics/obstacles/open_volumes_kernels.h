#include "engine/kernel.h"
#include "physics/obstacles/nearest_wall.h"

/* A thin wall splits a cell in two, and the grid puts the whole cell on the side of its centre. If
 * the wall moves, the piece beyond it counts for the neighbour on that side. The volume of each
 * side is then exact, and does not jump as the wall passes a centre. */
typedef struct {
    Grid grid;
    CutCells cut_cells;
    View cut_off, receiver; /* that piece's volume, and the direction of that neighbour */
} OpenVolumeArgs;

typedef struct {
    Real near, far; /* on the side of the cell's centre, and beyond a wall from it */
} OpenParts;

/* Adds the fluid in front of the surface s, in a box whose centre is `offset` from the cell's. */
INLINE OpenParts parts_add(OpenParts parts, Surface s, Vec3 size, Surface center, Vec3 offset) {
    const Real share = share_outside(s, size);
    const Real ahead =
        center.distance + vec3_dot(center.normal, vec3_moved(offset, s.normal, -s.distance));
    if (surfaces_are_opposed(s, center) && ahead < (Real)0.25)
        parts.far += share;
    else
        parts.near += share;
    return parts;
}

/* Cuts the cell into boxes, in each of which the wall has up to two flat faces. */
SUBROUTINE OpenParts open_parts(const OpenVolumeArgs *a, Vec3 x, Surface center, int cuts) {
    const Real side = 1 / (Real)cuts, reach = HALF_DIAGONAL * side;
    const Vec3 size = vec3_of(side, side, a->grid.is_2d ? 0 : side);
    const Vec3 low = vec3_scaled(size, -(Real)cuts / 2);
    const int count = cuts * cuts * (a->grid.is_2d ? 1 : cuts);
    OpenParts parts = {0, 0};
    for (int n = 0; n < count; n++) {
        const Vec3 offset = piece_center(low, size, cuts, n), at = vec3_plus(x, offset);
        const Surface front = nearest_wall(&a->cut_cells, at).surface;
        parts = parts_add(parts, front, size, center, offset);
        if (real_abs(front.distance) >= reach)
            continue;
        const Vec3 inward = vec3_scaled(front.normal, -front.distance - reach);
        Surface back = nearest_wall(&a->cut_cells, vec3_plus(at, inward)).surface;
        back.distance -= vec3_dot(back.normal, inward);
        if (vec3_dot(front.normal, back.normal) < (Real)-0.9)
            parts = parts_add(parts, back, size, center, offset);
    }
    parts.near /= (Real)count;
    parts.far /= (Real)count;
    return parts;
}

/* The direction of the open cell that lies most squarely behind the wall, or −1. */
INLINE int receiver_of(const OpenVolumeArgs *a, Point at, Vec3 normal) {
    const int c = grid_index(&a->grid, at);
    int receiver = -1;
    Real best = 0;
    for (int direction = 0; direction < 2 * grid_dimensions(&a->grid); direction++) {
        const int next = grid_index(&a->grid, cell_neighbor(&a->grid, at, direction));
        const Real behind = vec3_along(normal, direction / 2) * (Real)(direction % 2 ? -1 : 1);
        if (behind > best && next != c && !cell_is_closed(&a->cut_cells, next) &&
            cell_aperture(&a->grid, &a->cut_cells, c, direction) == 0) {
            best = behind;
            receiver = direction;
        }
    }
    return receiver;
}

INLINE int cell_may_be_cut(const CutCells *s, int c) {
    return AT(s->distance, c) < HALF_DIAGONAL && !cell_is_closed(s, c);
}

/* Two coarse estimates that agree show that the wall is flat. */
KERNEL_BRANCHING(open_volume_measure, OpenVolumeArgs, NO_TAG) {
    const int c = grid_index(&a->grid, at);
    if (!cell_may_be_cut(&a->cut_cells, c))
        return;
    const Vec3 x = position_of(&a->grid, AT_CENTERS, at);
    const NearestWall wall = nearest_wall(&a->cut_cells, x);
    const OpenParts rough = open_parts(a, x, wall.surface, 1);
    OpenParts parts = open_parts(a, x, wall.surface, 2);
    if (real_abs(parts.near - rough.near) + real_abs(parts.far - rough.far) > (Real)1e-4)
        parts = open_parts(a, x, wall.surface, 4);
    const int receiver =
        wall_moves(&a->cut_cells, wall) ? receiver_of(a, at, wall.surface.normal) : -1;
    AT(a->cut_cells.volume, c) = parts.near + (receiver < 0 ? parts.far : 0);
    AT(a->cut_off, c) = parts.far;
    AT(a->receiver, c) = (Real)receiver;
}

/* A fluid cell lends volume to the small cells around it, so it gets at least an eighth. */
KERNEL_BRANCHING(open_volume_gather, OpenVolumeArgs, NO_TAG) {
    const CutCells *s = &a->cut_cells;
    const int c = grid_index(&a->grid, at);
    if (AT(s->distance, c) > 2)
        return;
    Real volume = AT(s->volume, c);
    for (int direction = 0; direction < 2 * grid_dimensions(&a->grid); direction++) {
        const int next = grid_index(&a->grid, cell_neighbor(&a->grid, at, direction));
        if (next != c && cell_may_be_cut(s, next) && AT(a->receiver, next) == (Real)(direction ^ 1))
            volume += AT(a->cut_off, next);
    }
    const Real least = cell_is_fluid(s, c) ? (Real)1 / 8 : (Real)1 / 1024;
    AT(s->volume, c) = cell_is_closed(s, c) ? 0 : real_max(volume, least);
}

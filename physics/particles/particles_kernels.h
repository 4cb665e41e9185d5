#include "engine/fixed.h"
#include "engine/kernel.h"
#include "engine/random.h"
#include "physics/obstacles/wall_interpolation.h"

typedef struct {
    Walls walls;
    View position[3], previous[3], life;

    Velocity u;
    Real courant, dt;
    Real reach;     /* the cells from a wall within which a step may feel it */
    Vec3 low, high; /* where walls stop them; beyond an open side they are lost before that */

    Vec3 middle;         /* of the shape below, along each axis round which it wraps */
    GridShape shape;     /* in which new ones start */
    Vec3 corner, extent; /* of the box in which they are drawn */
    int is_in_box;       /* whether that box has any volume */
    int ignores_movers;  /* whether a start may be inside an obstacle that moves */
    Vec3 anchor;         /* a place at which they are known to be able to start, or NaN */
    Uint64 seed, serial;
    int count, stride; /* a point's serial is serial + stride · i, and its slot that modulo count */
    int first_slot, slots; /* those that the arrays hold */
    int refills;           /* whether only slots that are not in use are taken */
    Real lifetime;

    View sums, to;
    Wide scale, weight;
    Vec3 origin;
    Real h;
    int first;
} TracerArgs;

INLINE Vec3 tracer_at(const View position[3], int n) {
    return vec3_of(AT(position[0], n), AT(position[1], n), AT(position[2], n));
}

INLINE void tracer_set(const TracerArgs *a, int n, Vec3 x) {
    AT(a->position[0], n) = x.x;
    AT(a->position[1], n) = x.y;
    AT(a->position[2], n) = x.z;
}

INLINE Vec3 tracer_unused(void) {
    return vec3_of((Real)NAN, (Real)NAN, (Real)NAN);
}

/* Into the periods that start at `low`. */
INLINE Vec3 tracer_wrapped_from(const TracerArgs *a, Vec3 x, Vec3 low) {
    const Vec3 period = a->walls.period, d = vec3_minus(x, low);
    return vec3_of(x.x - period.x * real_floor(d.x / real_max(period.x, 1)),
                   x.y - period.y * real_floor(d.y / real_max(period.y, 1)),
                   x.z - period.z * real_floor(d.z / real_max(period.z, 1)));
}

INLINE Vec3 tracer_wrapped(const TracerArgs *a, Vec3 x) {
    return tracer_wrapped_from(a, x, vec3_of(0, 0, 0));
}

/* u(x) dt, in cells. */
INLINE Vec3 tracer_displacement(const TracerArgs *a, Vec3 x) {
    const Grid *g = &a->walls.grid;
    const Vec3 low = vec3_of((Real)grid_period_start(g, 0), (Real)grid_period_start(g, 1),
                             (Real)grid_period_start(g, 2));
    return vec3_scaled(velocity_anywhere(g, &a->u, tracer_wrapped_from(a, x, low)), a->courant);
}

/* The classical Runge–Kutta method. */
KERNEL_BY(tracer_move, TracerArgs, TAG(walls.grid.is_2d, 2)) {
    const Vec3 x = tracer_at(a->position, at.i), k1 = tracer_displacement(a, x);
    const Vec3 k2 = tracer_displacement(a, vec3_moved(x, k1, (Real)0.5)),
               k3 = tracer_displacement(a, vec3_moved(x, k2, (Real)0.5));
    const Vec3 k4 = tracer_displacement(a, vec3_plus(x, k3));
    tracer_set(a, at.i,
               vec3_moved(x, vec3_moved(vec3_plus(k1, k4), vec3_plus(k2, k3), 2), (Real)(1.0 / 6)));
}

/* The same, from the fluid on this side of any wall. */
INLINE Vec3 tracer_displacement_near_walls(const TracerArgs *a, Vec3 x) {
    const Vec3 inside = tracer_wrapped(a, x);
    if (!walls_are_near(&a->walls, inside))
        return tracer_displacement(a, x);
    const Viewpoint v = viewpoint_at(&a->walls, inside);
    return vec3_scaled(viewpoint_velocity(&a->walls, &v, &a->u), a->courant);
}

/* A point that has passed a side which lets nothing out goes back onto it. */
INLINE Vec3 tracer_confined(const TracerArgs *a, Vec3 x) {
    FOR_AXES (axis, &a->walls.grid) {
        const Real n = (Real)a->walls.grid.n[axis];
        if (vec3_along(a->walls.period, axis) > 0)
            continue;
        if (vec3_along(a->low, axis) == 0 && vec3_along(x, axis) < 0)
            x = vec3_with(x, axis, 0);
        if (vec3_along(a->high, axis) == n && vec3_along(x, axis) > n)
            x = vec3_with(x, axis, n);
    }
    return x;
}

/* The end of a path from `from` to `to` that crosses no wall. If the path hits one, the end first
 * slides along the walls, then stops at them, and as a last resort stays at `from`. If even that is
 * blocked, a moving obstacle has crushed the particle. */
INLINE Vec3 tracer_clip_path(const TracerArgs *a, Vec3 from, Vec3 to) {
    enum { SLIDES = 6, STOPS = 6 };
    const Real gap = (Real)0.01;
    for (int tries = 0; tries <= SLIDES + STOPS + 1; tries++) {
        to = tracer_confined(a, to);
        const Hit hit = walls_hit(&a->walls, from, to, 0);
        if (!is_hit(hit))
            return to;
        const Real depth = real_max(vec3_dot(hit.normal, vec3_minus(hit.at, to)), 0);
        to = tries < SLIDES           ? vec3_moved(to, hit.normal, depth + gap)
             : tries < SLIDES + STOPS ? vec3_moved(hit.at, hit.normal, gap)
                                      : from;
    }
    return tracer_unused();
}

/* The step of tracer_move, with its stages as a loop, which keeps the code small. */
INLINE Vec3 tracer_step_near_walls(const TracerArgs *a, Vec3 x) {
    Vec3 k = vec3_of(0, 0, 0), sum = k;
    for (int stage = 0; stage < 4; stage++) {
        k = tracer_displacement_near_walls(a, vec3_moved(x, k, stage == 3 ? 1 : (Real)0.5));
        sum = vec3_moved(sum, k, stage == 0 || stage == 3 ? 1 : 2);
    }
    return vec3_moved(x, sum, (Real)(1.0 / 6));
}

/* Repeats the step for particles near a solid wall, and keeps each on its own side of any wall. */
KERNEL_BRANCHING(tracer_collide, TracerArgs, NO_TAG) {
    const Vec3 x = tracer_at(a->previous, at.i);
    if (x.x != x.x || !walls_are_within(&a->walls, x, a->reach))
        return;
    const Vec3 end = a->walls.condition == WALL_PERMEABLE ? tracer_at(a->position, at.i)
                                                          : tracer_step_near_walls(a, x);
    tracer_set(a, at.i,
               vec3_length(end) < REAL_MAX ? tracer_clip_path(a, x, end) : tracer_unused());
}

/* Wraps them at periodic sides, stops them at closed ones, and frees those that have left the box
 * or reached their lifetime. */
KERNEL(tracer_finish_step, TracerArgs) {
    const Vec3 moved = tracer_wrapped(a, tracer_at(a->position, at.i));
    const Real life = AT(a->life, at.i) - a->dt;
    int stays = (life > a->dt / 1000) & (moved.x == moved.x);
    Vec3 x = moved;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const Real along = real_clamp(vec3_along(moved, axis), vec3_along(a->low, axis),
                                      vec3_along(a->high, axis));
        stays &= (along >= 0) & (along <= (Real)a->walls.grid.n[axis]);
        x = vec3_with(x, axis, along);
    }
    AT(a->life, at.i) = life;
    tracer_set(a, at.i, vec3_scaled(x, stays ? 1 : (Real)NAN));
}

/* The distance is positive if a particle can start at x. Otherwise this is the surface that forbids
 * it: an obstacle's, or the release shape's with its normal inward. That shape counts without
 * SHAPE_GROWTH, so one that only touches the box or an obstacle has no room. */
SUBROUTINE Surface tracer_barrier(const TracerArgs *a, Vec3 x) {
    Vec3 image = x; /* the periodic image that is nearest to the shape */
    FOR_AXES (axis, &a->walls.grid) {
        const Real period = vec3_along(a->walls.period, axis),
                   away = vec3_along(vec3_minus(x, a->middle), axis);
        if (period > 0 && real_abs(away) > period / 2)
            image = vec3_moved(image, vec3_unit(axis), away > 0 ? -period : period);
    }
    const Surface own = shape_surface(&a->shape, image);
    Surface barrier = surface_of(-own.distance - 2 * SHAPE_GROWTH, vec3_scaled(own.normal, -1));
    for (int n = 0; n < a->walls.cut_cells.count && barrier.distance > 0; n++) {
        if (!motion_is_near(&a->walls, n, x, x, 0) ||
            (a->ignores_movers && AT_AS(ShapeMotion, a->walls.cut_cells.motions, n).moves))
            continue;
        const GridShape obstacle = AT_AS(ShapeMotion, a->walls.cut_cells.motions, n).after;
        barrier = fine_surface(&obstacle, x).near;
    }
    return barrier;
}

enum { TRACER_DRAWS = 1024, TRACER_SEARCHES = 128, TRACER_PROJECTIONS = 16, TRACER_HOPS = 256 };

/* Numbers n to n + 2 of a seed. */
INLINE Vec3 tracer_random(Uint64 seed, Uint64 n) {
    return vec3_of(random_uniform(seed, n), random_uniform(seed, n + 1),
                   random_uniform(seed, n + 2));
}

INLINE Vec3 tracer_in_extent(const TracerArgs *a, Vec3 shares) {
    return vec3_of(a->extent.x * shares.x, a->extent.y * shares.y, a->extent.z * shares.z);
}

/* A Metropolis walk, with hops of all sizes, which spreads particles evenly over the room that x is
 * in. Gives NaN if it never finds any. */
INLINE Vec3 tracer_spread(const TracerArgs *a, Vec3 x, Uint64 seed) {
    const Vec3 middle = vec3_of((Real)0.5, (Real)0.5, (Real)0.5);
    Vec3 next = x, found = tracer_unused();
    for (int n = 0; n < TRACER_HOPS && x.x == x.x; n++) {
        if (point_is_within(next, a->corner, vec3_plus(a->corner, a->extent)) &&
            tracer_barrier(a, next).distance > 0)
            found = x = next;
        const Vec3 hop =
            tracer_in_extent(a, vec3_minus(tracer_random(seed, (Uint64)3 * n), middle));
        next = vec3_moved(x, hop, 1 / (Real)(1 << n % 16));
    }
    return found;
}

/* Rejection sampling: draws points in a box until a particle can start at one. If the room is too
 * small to be found so, further draws are moved into it by alternating projections, over-relaxed at
 * random. */
INLINE Vec3 tracer_start(const TracerArgs *a, Uint64 serial) {
    const Uint64 own_seed = random_bits(~a->seed, serial);
    Vec3 x = a->corner, found = a->anchor;
    for (int n = 0; a->is_in_box && n < TRACER_DRAWS + TRACER_SEARCHES * TRACER_PROJECTIONS; n++) {
        const int is_draw = n < TRACER_DRAWS;
        const Vec3 random = tracer_random(is_draw ? a->seed : own_seed,
                                          3 * ((Uint64)n + (is_draw ? TRACER_DRAWS * serial : 0)));
        if (is_draw || n % TRACER_PROJECTIONS == 0)
            x = vec3_plus(a->corner, tracer_in_extent(a, random));
        const Surface barrier = tracer_barrier(a, x);
        if (barrier.distance > 0 && is_draw)
            return x;
        if (barrier.distance > 0) {
            found = x;
            break;
        }
        const Real step = (SHAPE_GROWTH - barrier.distance) * (1 + random.z);
        x = walls_held_in_box(&a->walls, vec3_moved(x, barrier.normal, step));
    }
    return tracer_spread(a, found, own_seed);
}

KERNEL_BRANCHING(tracer_release, TracerArgs, NO_TAG) {
    const Uint64 serial = a->serial + (Uint64)a->stride * (Uint64)at.i;
    const int slot = (int)(serial % (Uint64)a->count) - a->first_slot;
    if (slot < 0 || slot >= a->slots)
        return;
    if (a->refills && AT(a->position[0], slot) == AT(a->position[0], slot))
        return;
    tracer_set(a, slot, tracer_start(a, serial));
    AT(a->life, slot) = a->lifetime;
}

/* Cloud in cell: shares a particle linearly among the centres around it, in a periodic box. */
KERNEL_BRANCHING(tracer_deposit, TracerArgs, NO_TAG) {
    const Vec3 x = tracer_at(a->position, at.i),
               d = vec3_minus(x, position_of(&a->walls.grid, AT_CENTERS, point_of(0, 0, 0)));
    for (int corner = 0; x.x == x.x && corner < 1 << grid_dimensions(&a->walls.grid); corner++) {
        Wide share = 1;
        Int64 cell = 0, step = 1;
        FOR_AXES (axis, &a->walls.grid) {
            const Real below = real_floor(vec3_along(d, axis)),
                       beyond = vec3_along(d, axis) - below;
            const int n = a->walls.grid.n[axis], index = (int)below + (corner >> axis & 1);
            share *= corner >> axis & 1 ? (Wide)beyond : 1 - (Wide)beyond;
            cell += step * (index < 0 ? n - 1 : index < n ? index : 0);
            step *= n;
        }
        fixed_add(a->sums, cell, share, a->scale);
    }
}

KERNEL(tracer_density, TracerArgs) {
    const Int64 cell = at.i + a->walls.grid.n[0] * (at.j + (Int64)a->walls.grid.n[1] * at.k);
    AT(a->to, grid_index(&a->walls.grid, at)) =
        (Real)(a->weight * fixed_value(AT_AS(Fixed, a->sums, cell), 1));
}

KERNEL(tracer_pack, TracerArgs) {
    const Vec3 x = vec3_moved(a->origin, tracer_at(a->position, a->first + at.i), a->h);
    AT(a->to, 3 * at.i) = x.x;
    AT(a->to, 3 * at.i + 1) = x.y;
    AT(a->to, 3 * at.i + 2) = x.z;
}

KERNEL(tracer_show, TracerArgs) {
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        AT_AS(float, a->to, 3 * (Int64)at.i + axis) = (float)AT(a->position[axis], a->first + at.i);
}

typedef struct {
    Grid grid;
    View x, y, to;
} MeanArgs;

KERNEL(tracer_mean_velocity, MeanArgs) {
    const int c = grid_index(&a->grid, at);
    AT(a->to, c) = (AT(a->x, c) + AT(a->y, c)) / 2;
}

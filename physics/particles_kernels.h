#include "engine/fixed.h"
#include "engine/kernel.h"
#include "engine/random.h"
#include "physics/shapes.h"
#include "physics/solids.h"

typedef struct {
    Grid grid;
    View position[3], previous[3], life;
    Vec3 period; /* cells, or 0 */

    Velocity u;
    Real courant, dt;
    Vec3 low, high; /* where walls stop them; beyond an open side they are lost before that */

    GridShape shape, before;
    Vec3 corner, extent; /* of the box in which new ones are drawn, or an obstacle is felt */
    Uint64 seed, serial;
    int count, stride; /* a point's serial is serial + stride · i, and its slot that modulo count */
    int refills;       /* whether only slots that are not in use are taken */
    Real lifetime;
    Solids solids;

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

INLINE Vec3 tracer_wrapped(const TracerArgs *a, Vec3 x) {
    return vec3_of(x.x - a->period.x * real_floor(x.x / real_max(a->period.x, 1)),
                   x.y - a->period.y * real_floor(x.y / real_max(a->period.y, 1)),
                   x.z - a->period.z * real_floor(x.z / real_max(a->period.z, 1)));
}

INLINE Real tracer_component(const TracerArgs *a, Vec3 x, int axis) {
    const Point first = point_of(0, 0, 0);
    if (axis >= grid_dimensions(&a->grid))
        return 0;
    return sample_field(&a->grid, a->u.along[axis], axis, first,
                        vec3_minus(x, position_of(&a->grid, axis, first)))
        .value;
}

/* The cells that the flow at x goes in a step. */
INLINE Vec3 tracer_drift(const TracerArgs *a, Vec3 x) {
    const Vec3 inside = tracer_wrapped(a, x);
    return vec3_scaled(vec3_of(tracer_component(a, inside, 0), tracer_component(a, inside, 1),
                               tracer_component(a, inside, 2)),
                       a->courant);
}

/* The classical Runge–Kutta method. */
KERNEL_BY(tracer_move, TracerArgs, TAG(grid.flat, 2)) {
    const Vec3 x = tracer_at(a->position, at.i), k1 = tracer_drift(a, x);
    const Vec3 k2 = tracer_drift(a, vec3_moved(x, k1, (Real)0.5)),
               k3 = tracer_drift(a, vec3_moved(x, k2, (Real)0.5));
    const Vec3 k4 = tracer_drift(a, vec3_plus(x, k3));
    tracer_set(a, at.i,
               vec3_moved(x, vec3_moved(vec3_plus(k1, k4), vec3_plus(k2, k3), 2), (Real)(1.0 / 6)));
}

/* Wraps them, stops them at walls, and gives up those that have left or grown old. */
KERNEL(tracer_settle, TracerArgs) {
    const Vec3 moved = tracer_wrapped(a, tracer_at(a->position, at.i));
    const Real life = AT(a->life, at.i) - a->dt;
    int stays = (life > a->dt / 1000) & (moved.x == moved.x);
    Vec3 x = moved;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const Real along = real_clamp(vec3_along(moved, axis), vec3_along(a->low, axis),
                                      vec3_along(a->high, axis));
        stays &= (along >= 0) & (along <= (Real)a->grid.n[axis]);
        x = vec3_with(x, axis, along);
    }
    AT(a->life, at.i) = life;
    tracer_set(a, at.i, vec3_scaled(x, stays ? 1 : (Real)NAN));
}

INLINE int tracer_is_near(const TracerArgs *a, Vec3 x) {
    const Vec3 d = vec3_minus(x, a->corner);
    return d.x >= 0 && d.y >= 0 && d.z >= 0 && d.x <= a->extent.x && d.y <= a->extent.y &&
           d.z <= a->extent.z;
}

/* One that has gone into a wall or through it comes back out on its own side, and so slides. */
KERNEL_BRANCHING(tracer_collide, TracerArgs, NO_TAG) {
    const Vec3 x = tracer_at(a->position, at.i);
    if (!tracer_is_near(a, x))
        return;
    const Vec3 carried =
        shape_from_rest(&a->shape, shape_to_rest(&a->before, tracer_at(a->previous, at.i)));
    const Surface own = shape_surface(&a->shape, carried), now = shape_surface(&a->shape, x);
    const Real depth = -own.distance - vec3_dot(own.normal, vec3_minus(x, carried)),
               gap = (Real)0.01;
    const int crossed = own.is_inner != now.is_inner ||
                        (depth > 0 && vec3_dot(own.normal, now.normal) < (Real)-0.3);
    if (!crossed && now.distance > 0)
        return;
    const Vec3 out = crossed ? vec3_moved(x, own.normal, depth + gap)
                             : vec3_moved(x, now.normal, gap - now.distance);
    const Surface there = shape_surface(&a->shape, out);
    tracer_set(a, at.i, there.distance > 0 && there.is_inner == own.is_inner ? out : carried);
}

KERNEL(tracer_purge, TracerArgs) {
    const Vec3 x = tracer_at(a->position, at.i);
    if (tracer_is_near(a, x) && shape_surface(&a->shape, x).distance <= 0)
        tracer_set(a, at.i, tracer_unused());
}

INLINE int tracer_may_start(const TracerArgs *a, Vec3 x) {
    const Point cell = point_of((int)x.x, (int)x.y, (int)x.z);
    return (!a->solids.present || AT(a->solids.distance, grid_index(&a->grid, cell)) > -1) &&
           shape_surface(&a->shape, x).distance <= 0;
}

enum { TRACER_TRIES = 1024 };

/* Draws places in a box until one is in the shape. */
KERNEL_BRANCHING(tracer_release, TracerArgs, NO_TAG) {
    const Uint64 serial = a->serial + (Uint64)a->stride * (Uint64)at.i;
    const int slot = (int)(serial % (Uint64)a->count);
    if (a->refills && AT(a->position[0], slot) == AT(a->position[0], slot))
        return;
    Vec3 found = tracer_unused();
    for (Uint64 n = 3 * TRACER_TRIES * serial;
         n < 3 * TRACER_TRIES * (serial + 1) && found.x != found.x; n += 3) {
        const Vec3 x = vec3_plus(a->corner, vec3_of(a->extent.x * random_uniform(a->seed, n),
                                                    a->extent.y * random_uniform(a->seed, n + 1),
                                                    a->extent.z * random_uniform(a->seed, n + 2)));
        if (tracer_may_start(a, x))
            found = x;
    }
    tracer_set(a, slot, found);
    AT(a->life, slot) = a->lifetime;
}

/* Among the centres around it, in a periodic box. */
KERNEL_BRANCHING(tracer_deposit, TracerArgs, NO_TAG) {
    const Vec3 x = tracer_at(a->position, at.i),
               d = vec3_minus(x, position_of(&a->grid, AT_CENTERS, point_of(0, 0, 0)));
    for (int corner = 0; x.x == x.x && corner < 1 << grid_dimensions(&a->grid); corner++) {
        Wide share = 1;
        Int64 cell = 0, step = 1;
        FOR_AXES (axis, &a->grid) {
            const Real below = real_floor(vec3_along(d, axis)),
                       beyond = vec3_along(d, axis) - below;
            const int n = a->grid.n[axis], index = (int)below + (corner >> axis & 1);
            share *= corner >> axis & 1 ? (Wide)beyond : 1 - (Wide)beyond;
            cell += step * (index < 0 ? n - 1 : index < n ? index : 0);
            step *= n;
        }
        fixed_add(a->sums, cell, share, a->scale);
    }
}

KERNEL(tracer_density, TracerArgs) {
    const Int64 cell = at.i + a->grid.n[0] * (at.j + (Int64)a->grid.n[1] * at.k);
    AT(a->to, grid_index(&a->grid, at)) =
        (Real)(a->weight * fixed_value(AT_AS(Fixed, a->sums, cell), a->scale));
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

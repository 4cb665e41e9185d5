#include "physics/obstacles/brick_map.h"

#include <stdlib.h>

#include "physics/obstacles/shapes.h"

enum { OUTSIDE, INSIDE, SHARED_BRICKS };
enum { MOST_NODES = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE };

static int64_t number_in(Box box, Point at) {
    return at.i + box.high[0] * (at.j + (int64_t)box.high[1] * at.k);
}

static DistanceSample *stored_brick(const BrickMap *map, int number) {
    return map->samples + number * box_points(map->brick);
}

static size_t brick_bytes(const BrickMap *map) {
    return (size_t)box_points(map->brick) * sizeof *map->samples;
}

/* Returns its number, or after a fault OUTSIDE. */
static int append(BrickMap *map, const DistanceSample *samples) {
    if (map->count == map->capacity) {
        const int capacity = map->capacity + map->capacity / 2 + 16;
        DistanceSample *more = realloc(map->samples, (size_t)capacity * brick_bytes(map) + 1);
        if (!more) {
            error_set(map->d->fault, WISP_FAILED, "the host is out of memory");
            return OUTSIDE;
        }
        map->samples = more;
        map->capacity = capacity;
    }
    memcpy(stored_brick(map, map->count), samples, brick_bytes(map));
    return map->count++;
}

BrickMap brick_map_create(const Domain *d, const int nodes[3], double band) {
    BrickMap map = {d, box_of(nodes[0], nodes[1], nodes[2]), box_of(1, 1, 1), box_of(1, 1, 1),
                    .band = (float)band};
    FOR_AXES (axis, &d->grid) {
        map.brick.high[axis] = BRICK_SIDE;
        map.bricks.high[axis] = (nodes[axis] - 1) / BRICK_SIDE + 1;
    }
    map.table = error_calloc(d->fault, box_points(map.bricks), sizeof *map.table);
    DistanceSample uniform[MOST_NODES];
    for (int shared = OUTSIDE; shared < SHARED_BRICKS; shared++) {
        for (int n = 0; n < MOST_NODES; n++)
            uniform[n] = (DistanceSample){.distance = shared == INSIDE ? -map.band : map.band};
        append(&map, uniform);
    }
    return map;
}

void brick_map_free(BrickMap *map) {
    free(map->table);
    free(map->samples);
    *map = (BrickMap){0};
}

static bool is_uniform(const BrickMap *map, const DistanceSample *samples, float distance) {
    for (const DistanceSample *s = samples; s < samples + box_points(map->brick); s++)
        if (s->distance != distance || s->normal[0] != 0 || s->normal[1] != 0 || s->normal[2] != 0)
            return false;
    return true;
}

static void set_brick(BrickMap *map, Point brick, const DistanceSample *samples) {
    map->table[number_in(map->bricks, brick)] = is_uniform(map, samples, map->band) ? OUTSIDE
                                                : is_uniform(map, samples, -map->band)
                                                    ? INSIDE
                                                    : append(map, samples);
}

static Point node_of(Point brick, Point within) {
    return point_of(BRICK_SIDE * brick.i + within.i, BRICK_SIDE * brick.j + within.j,
                    BRICK_SIDE * brick.k + within.k);
}

void brick_map_sample(BrickMap *map, Point brick, NodeSampler *sample, const void *self) {
    DistanceSample samples[MOST_NODES] = {{0}}, *next = samples;
    if (!domain_ok(map->d))
        return;
    FOR_POINTS (at, map->brick)
        *next++ = sample(self, node_of(brick, at));
    set_brick(map, brick, samples);
}

static const DistanceSample *samples_of(const BrickMap *map, Point brick) {
    return stored_brick(map, map->table[number_in(map->bricks, brick)]);
}

void brick_map_copy(BrickMap *to, Point brick, const BrickMap *from, Point from_brick) {
    if (domain_ok(to->d))
        set_brick(to, brick, samples_of(from, from_brick));
}

DistanceSample brick_map_at(const BrickMap *map, Point node) {
    const Point brick = point_of(node.i / BRICK_SIDE, node.j / BRICK_SIDE, node.k / BRICK_SIDE),
                within = point_of(node.i % BRICK_SIDE, node.j % BRICK_SIDE, node.k % BRICK_SIDE);
    return samples_of(map, brick)[number_in(map->brick, within)];
}

/* Within the plane of a 2D scene, a slanted surface is further away than it is in 3D. */
static DistanceSample slice_to_2d(DistanceSample s, float band) {
    const float length = hypotf(s.normal[0], s.normal[1]);
    if (!(fabsf(s.distance) < band * length))
        return (DistanceSample){.distance = s.distance > 0 ? band : -band};
    return (DistanceSample){s.distance / length, {s.normal[0] / length, s.normal[1] / length, 0}};
}

static DistanceSample as_kernels_see(const BrickMap *map, DistanceSample s) {
    return isnan(s.distance)    ? (DistanceSample){.distance = map->band}
           : map->d->grid.is_2d ? slice_to_2d(s, map->band)
                                : s;
}

static void survey_brick(BakedBricks *to, const BrickMap *map, Point brick) {
    const DistanceSample *sample = samples_of(map, brick);
    FOR_POINTS (at, map->brick) {
        const Point p = node_of(brick, at);
        const Box node =
            box_intersection((Box){{p.i, p.j, p.k}, {p.i + 1, p.j + 1, p.k + 1}}, map->nodes);
        to->has_non_finite |= isnan(sample->distance) && box_points(node) > 0;
        if (as_kernels_see(map, *sample++).distance < 1)
            to->solid = box_union(to->solid, node);
    }
}

/* One that has to grow gets room to spare, since it may have to again. */
static void make_room(const Domain *d, Array *array, int64_t count, int64_t size) {
    if (count <= array->count)
        return;
    const int64_t spare = array->count > 0 ? count / 2 : 0;
    array_free(d->e, array);
    *array = array_try_new(d->e, count + spare, size, d->fault);
}

static void upload_samples(BakedBricks *to, const BrickMap *map) {
    enum { BATCH = 1 << 16 };
    Engine *e = map->d->e;
    const int64_t total = map->count * box_points(map->brick);
    Pool pool = {0};
    Real(*reals)[4] = pool_host(e, &pool, BATCH * (int64_t)sizeof *reals, NULL);
    make_room(map->d, &to->samples, total, sizeof *reals);
    for (int64_t first = 0; first < total && domain_ok(map->d); first += BATCH) {
        const int64_t count = total - first < BATCH ? total - first : BATCH;
        for (int64_t n = 0; n < count; n++) {
            const DistanceSample s = as_kernels_see(map, map->samples[first + n]);
            reals[n][0] = (Real)s.distance;
            for (int axis = 0; axis < 3; axis++)
                reals[n][1 + axis] = (Real)s.normal[axis];
        }
        array_upload(e, array_part(e, to->samples, first, count), reals);
    }
    pool_free(e, &pool);
}

void bricks_upload(BakedBricks *to, const BrickMap *map) {
    const Domain *d = map->d;
    to->solid = box_of(0, 0, 0);
    to->has_non_finite = false;
    if (!domain_ok(d))
        return;
    FOR_POINTS (brick, map->bricks)
        if (map->table[number_in(map->bricks, brick)] != OUTSIDE)
            survey_brick(to, map, brick);
    make_room(d, &to->table, box_points(map->bricks), sizeof *map->table);
    array_upload(d->e, to->table, map->table);
    upload_samples(to, map);
}

void bricks_free(Engine *e, BakedBricks *bricks) {
    array_free(e, &bricks->table);
    array_free(e, &bricks->samples);
}

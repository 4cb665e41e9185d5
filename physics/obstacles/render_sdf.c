#include "physics/obstacles/render_sdf.h"

#include <limits.h>
#include <stdlib.h>

#include "base/text.h"
#include "engine/display_output.h"
#include "physics/obstacles/body.h"
#include "physics/obstacles/render_sdf_kernels.h"

typedef struct {
    Body body;
    GridShape now;
    Box box; /* the cells that it is near */
} Prop;

struct Scenery {
    Scene scene; /* with the finer grid; all that it points to is the original's */
    Flow flow;   /* with no fields: what a body needs to know of the grid */
    WispError fault;
    Pool pool;
    Array distance;
    Prop *props;
    bool is_drawn; /* whether the distance is that of the props as they are */
};

static bool refine(WispGrid *grid, int fineness, WispError *error) {
    if (fineness < 1)
        return error_set(error, WISP_BAD_INPUT, "the scenery's fineness must be at least 1, not %d",
                         fineness);
    double cells = 1;
    grid->spacing /= fineness;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        grid->cells[axis] *= fineness;
        cells *= (double)grid->cells[axis];
    }
    return cells <= INT_MAX ||
           error_set(error, WISP_BAD_INPUT, "the scenery's %s cells are past the limit of 2^31",
                     text_of_grid(grid).text);
}

static Grid without_ghosts(const WispGrid *grid) {
    const int nx = (int)grid->cells[0], ny = (int)grid->cells[1], flat = grid->dimensions == 2;
    return (Grid){{nx, ny, (int)grid->cells[2]}, nx, flat ? 0 : nx * ny, flat};
}

static void furnish(Scenery *s, Engine *e) {
    const WispGrid *grid = &s->scene.grid;
    const int count = s->scene.obstacles.count;
    s->flow = (Flow){e, &s->scene, &s->fault, without_ghosts(grid), .h = grid->spacing};
    s->distance = pool_keep(
        e, &s->pool,
        array_if_room(e, box_points(grid_cells(&s->flow.grid)), sizeof(float), &s->fault));
    s->props = pool_host(e, &s->pool, count * (int64_t)sizeof *s->props, NULL);
    for (int n = 0; n < count && flow_is_sound(&s->flow); n++)
        s->props[n].body = body_create_reaching(
            &s->flow, &s->pool, &scene_obstacle(&s->scene, n)->shape, WISP_SCENERY_FAR);
}

Scenery *scenery_create(Engine *e, const Scene *scene, int fineness, WispError *error) {
    WispGrid grid = scene->grid;
    Scenery *s = refine(&grid, fineness, error) ? error_calloc(error, 1, sizeof *s) : NULL;
    if (!s)
        return NULL;
    s->scene = *scene;
    s->scene.grid = grid;
    furnish(s, e);
    if (flow_is_sound(&s->flow))
        return s;
    if (error_pass(error, engine_error(e)))
        error_set(error, s->fault.status, "the scenery's %s cells: %s", text_of_grid(&grid).text,
                  s->fault.message);
    scenery_destroy(s);
    return NULL;
}

void scenery_destroy(Scenery *s) {
    if (s)
        pool_free(s->flow.e, &s->pool);
    free(s);
}

/* Gives the cells whose distance may change. */
static Box place_props(Scenery *s, double t) {
    const Box all = grid_cells(&s->flow.grid);
    Box changed = s->is_drawn ? box_of(0, 0, 0) : all;
    for (int n = 0; n < s->scene.obstacles.count; n++) {
        Prop *p = &s->props[n];
        if (s->is_drawn && !shape_moves(p->body.shape))
            continue;
        changed = box_around(changed, p->box);
        p->now = body_at(&s->flow, &p->body, t);
        p->box = box_within(body_box(&s->flow, &p->body, &p->now, WISP_SCENERY_FAR + 1), all);
        changed = box_around(changed, p->box);
    }
    return changed;
}

static void draw(Scenery *s, Box changed) {
    SceneryArgs args = {s->flow.grid, s->distance.view, .most = WISP_SCENERY_FAR};
    LAUNCH(s->flow.e, scenery_clear, changed, &args);
    for (int n = 0; n < s->scene.obstacles.count; n++) {
        args.shape = s->props[n].now;
        LAUNCH(s->flow.e, scenery_carve, box_within(s->props[n].box, changed), &args);
    }
    s->is_drawn = true;
}

/* A shared buffer loses its values when it is mapped, so it gets a copy of the whole. */
bool scenery_read(Scenery *s, double t, WispTarget to, WispError *error) {
    Engine *e = s->flow.e;
    Outlet outlet;
    s->fault = (WispError){0};
    draw(s, place_props(s, t));
    if (!error_pass(error, &s->fault) || !outlet_open(&outlet, e, to, s->distance, error))
        return false;
    array_copy(e, outlet.room, s->distance);
    outlet_send(&outlet, 0, s->distance.count);
    outlet_close(&outlet);
    return error_pass(error, engine_error(e));
}

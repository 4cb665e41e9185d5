#include "physics/obstacles/render_sdf.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "engine/display_output.h"
#include "physics/obstacles/mass.h"
#include "physics/obstacles/render_sdf_kernels.h"

typedef struct {
    Body body;
    GridShape now;
    Box box; /* the cells that it is near */
} PlacedBody;

struct RenderSdf {
    Scene scene; /* with the finer grid; all that it points to is the original's */
    Domain domain;
    WispError fault;
    Pool pool;
    Array distance;
    PlacedBody *bodies;
    bool is_current; /* whether the distance is that of the bodies as they are */
};

static bool refine(WispGrid *grid, int fineness, WispError *error) {
    if (fineness < 1)
        return error_set(error, WISP_BAD_INPUT, "the scenery's fineness must be at least 1, not %d",
                         fineness);
    *grid = grid_refined(*grid, fineness);
    const double cells = (double)grid->cells[0] * (double)grid->cells[1] * (double)grid->cells[2];
    return cells <= INT_MAX ||
           error_set(error, WISP_BAD_INPUT, "the scenery's %s cells are past the limit of 2^31",
                     text_of_grid(grid).text);
}

static Grid without_ghosts(const WispGrid *grid) {
    const int nx = (int)grid->cells[0], ny = (int)grid->cells[1], is_2d = grid->dimensions == 2;
    return (Grid){{nx, ny, (int)grid->cells[2]}, nx, is_2d ? 0 : nx * ny, .is_2d = is_2d};
}

static void allocate(RenderSdf *s, Engine *e) {
    const WispGrid *grid = &s->scene.grid;
    const int count = s->scene.obstacles.count;
    s->domain = domain_of(e, &s->scene, without_ghosts(grid), &s->fault);
    s->distance = pool_keep(
        e, &s->pool,
        array_try_new(e, box_points(grid_cells(&s->domain.grid)), sizeof(float), &s->fault));
    s->bodies = pool_host(e, &s->pool, count * (int64_t)sizeof *s->bodies, NULL);
    s->domain.result = pool_scalar(e, &s->pool);
    for (int n = 0; n < count && domain_ok(&s->domain); n++) {
        Body *body = &s->bodies[n].body;
        *body = body_create_with_band(&s->domain, &s->pool, &scene_obstacle(&s->scene, n)->shape,
                                      WISP_SCENERY_FAR);
        if (body->shape->is_free && domain_ok(&s->domain))
            body_set_free(&s->domain, &s->pool, body);
    }
}

void render_sdf_place(RenderSdf *s, int obstacle, const double position[3],
                      const double orientation[4]) {
    const Body *body = &s->bodies[obstacle].body;
    if (!body->state)
        return;
    memcpy(body->state->pose.orientation, orientation, sizeof(double[4]));
    FOR_AXES (axis, &s->domain.grid)
        body->state->pose.offset[axis] =
            (domain_to_cells(&s->domain, position, axis) - body_pivot(&s->domain, body, axis)) *
            s->domain.h;
}

RenderSdf *render_sdf_create(Engine *e, const Scene *scene, int fineness, WispError *error) {
    WispGrid grid = scene->grid;
    RenderSdf *s = refine(&grid, fineness, error) ? error_calloc(error, 1, sizeof *s) : NULL;
    if (!s)
        return NULL;
    s->scene = *scene;
    s->scene.grid = grid;
    allocate(s, e);
    if (domain_ok(&s->domain))
        return s;
    if (error_pass(error, engine_error(e)))
        error_set(error, s->fault.status, "the scenery's %s cells: %s", text_of_grid(&grid).text,
                  s->fault.message);
    render_sdf_destroy(s);
    return NULL;
}

void render_sdf_destroy(RenderSdf *s) {
    if (s)
        pool_free(s->domain.e, &s->pool);
    free(s);
}

static Box image_cells(const RenderSdf *s, const Body *body, const GridShape *image) {
    return box_intersection(body_box(&s->domain, body, image, WISP_SCENERY_FAR + 1),
                            grid_cells(&s->domain.grid));
}

/* Returns the cells whose distance may change. */
static Box place_bodies(RenderSdf *s, double t) {
    const Box all = grid_cells(&s->domain.grid);
    Box changed = s->is_current ? box_of(0, 0, 0) : all;
    for (int n = 0; n < s->scene.obstacles.count; n++) {
        PlacedBody *p = &s->bodies[n];
        if (s->is_current && !shape_moves(p->body.shape))
            continue;
        changed = box_union(changed, p->box);
        p->now = body_at(&s->domain, &p->body, t);
        const Images images = body_images(&s->domain, &p->body, &p->now, WISP_SCENERY_FAR + 1);
        p->box = box_of(0, 0, 0);
        FOR_IMAGES (image, images)
            p->box = box_union(p->box, image_cells(s, &p->body, image));
        changed = box_union(changed, p->box);
    }
    return changed;
}

static void update_distance(RenderSdf *s, Box changed) {
    RenderSdfArgs args = {s->domain.grid, s->distance.view, .most = WISP_SCENERY_FAR};
    LAUNCH(s->domain.e, render_sdf_clear, changed, &args);
    for (int n = 0; n < s->scene.obstacles.count; n++) {
        const Body *body = &s->bodies[n].body;
        const Images images =
            body_images(&s->domain, body, &s->bodies[n].now, WISP_SCENERY_FAR + 1);
        FOR_IMAGES (image, images) {
            args.shape = *image;
            LAUNCH(s->domain.e, render_sdf_add_shape,
                   box_intersection(image_cells(s, body, image), changed), &args);
        }
    }
    s->is_current = true;
}

/* A shared OpenGL buffer loses its values when it is mapped, so all of them are copied to it. */
bool render_sdf_read(RenderSdf *s, double t, WispTarget to, WispError *error) {
    Engine *e = s->domain.e;
    DisplayOutput output;
    s->fault = (WispError){0};
    update_distance(s, place_bodies(s, t));
    if (!error_pass(error, &s->fault) || !display_output_open(&output, e, to, s->distance, error))
        return false;
    array_copy(e, output.floats, s->distance);
    display_output_send(&output, 0, s->distance.count);
    display_output_close(&output);
    return error_pass(error, engine_error(e));
}

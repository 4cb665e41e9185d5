#include "physics/memory_estimate.h"

#include <limits.h>

#include "base/text.h"
#include "physics/detail/detail.h"
#include "physics/particles/particles.h"
#include "physics/statistics.h"

/* A scene at some resolution and with some number of particles, and the memory that it may take. */
typedef struct {
    const Model *model;
    const Scene *scene;
    int resolution, particles, ranks;
    double free_bytes;
} Sizing;

/* A grid that takes as much memory as the largest block with its halo. */
static WispGrid share_of(const Sizing *s) {
    WispGrid grid = scene_grid(s->scene, s->resolution);
    const Partition p = partition_choose(grid.cells, s->ranks);
    int inner = 0; /* a rank whose block has the most neighbours */
    for (int axis = 2; axis >= 0; axis--)
        inner = inner * p.parts[axis] + p.parts[axis] / 2;
    Grid whole = field_grid(grid.cells, grid.dimensions);
    FOR_AXES (axis, &whole)
        whole.periodic |= (s->scene->domain.sides[axis][0].type == SIDE_PERIODIC) << axis;
    const Grid g = grid_partitioned(whole, p, inner, domain_halo(s->scene));
    field_stored_cells(&g, grid.cells);
    for (int axis = 0; axis < 3; axis++)
        grid.cells[axis] += (g.n[axis] - 1) / p.parts[axis] + 1 - box_length(grid_block(&g), axis);
    return grid;
}

/* Every rank has the scalars' two spans for each row of the whole grid. */
static double span_bytes(const WispGrid *whole) {
    return 2 * (double)whole->cells[1] * (double)whole->cells[2] * sizeof(RowSpan);
}

static double bytes_of(const Sizing *s) {
    const WispGrid grid = share_of(s);
    Scene scene = *s->scene;
    scene.particles.count = (int)ceil((double)s->particles / s->ranks);
    const WispGrid whole = scene_grid(s->scene, s->resolution);
    return span_bytes(&whole) +
           (double)sizeof(Real) *
               (flow_storage(&scene, &grid, s->model->scratch_fields(&scene)) +
                s->model->storage(&scene, &grid) + statistics_storage(&scene, &grid) +
                detail_storage(&scene, &grid) +
                particles_storage(&scene, &grid, s->model->is_made_of_particles));
}

static bool fits(const Sizing *s) {
    const WispGrid grid = grid_refined(share_of(s), scene_detail(s->scene));
    return field_storage(grid.cells, grid.dimensions) <= INT_MAX && bytes_of(s) <= s->free_bytes;
}

/* Lowers a setting of `s` to the largest value that fits, by bisection; to 0 if none does. */
static void reduce(Sizing *s, int *setting) {
    int low = 0;
    for (int high = *setting; low < high;) {
        *setting = high - (high - low) / 2;
        if (fits(s))
            low = *setting;
        else
            high = *setting - 1;
    }
    *setting = low;
}

static ShortText shortage(const Sizing *s) {
    ShortText cause = {"are past the limit of 2^31 in a field"};
    if (bytes_of(s) > s->free_bytes)
        text_format(cause.text, sizeof cause.text, "need %s of memory and %s are free",
                    text_of_bytes(bytes_of(s)).text, text_of_bytes(s->free_bytes).text);
    return cause;
}

static bool refuse_grid(Sizing s, WispError *error) {
    const ShortText cause = shortage(&s);
    reduce(&s, &s.resolution);
    return error_set(error, WISP_BAD_INPUT, "%s cells %s; the most that fits is --resolution=%d",
                     text_of_grid(&s.scene->grid).text, cause.text, s.resolution);
}

/* If the grid leaves no room for any particle, it gets half of the memory. */
static bool refuse_particles(Sizing s, WispError *error) {
    const ShortText cause = shortage(&s);
    ShortText coarser = {""};
    Sizing grid = s;
    grid.particles = 1;
    if (!fits(&grid)) {
        grid.free_bytes /= 2;
        reduce(&grid, &grid.resolution);
        s.resolution = int_max(grid.resolution, 1);
        text_format(coarser.text, sizeof coarser.text, " at --resolution=%d", s.resolution);
    }
    reduce(&s, &s.particles);
    return error_set(error, WISP_BAD_INPUT,
                     "%d particles in %s cells %s; the most that fits is particles.count=%d%s",
                     s.scene->particles.count, text_of_grid(&s.scene->grid).text, cause.text,
                     s.particles, coarser.text);
}

/* The particles are to blame if they take more than the grid, or do not fit on any grid. */
static bool particles_are_to_blame(const Sizing *s) {
    Sizing without = *s, coarsest = *s;
    without.particles = 0;
    coarsest.resolution = 1;
    return s->particles > 0 && (bytes_of(s) > 2 * bytes_of(&without) || !fits(&coarsest));
}

bool memory_estimate(const Model *model, const Scene *scene, int ranks, int64_t free_bytes,
                     MemoryEstimate *estimate, WispError *error) {
    const Sizing s = {
        model, scene, scene->domain.resolution, scene->particles.count, ranks, (double)free_bytes};
    *estimate = (MemoryEstimate){.bytes = bytes_of(&s)};
    if (fits(&s))
        return true;
    estimate->blames_particles = particles_are_to_blame(&s);
    return estimate->blames_particles ? refuse_particles(s, error) : refuse_grid(s, error);
}

#include "app/picture/contents.h"

#include <string.h>

#include "base/fields.h"

/* How much finer than the scene's grid the obstacles' SDF is. Moving obstacles get a coarser one,
 * since they are resampled for every snapshot. */
static int fineness_of(const WispSceneInfo *info, bool is_draft) {
    const WispGrid *grid = &info->output_grid;
    const int solid = (info->has_formula_obstacle ? 128
                       : info->obstacles_move     ? 192
                                                  : 256) /
                      (is_draft ? 2 : 1);
    const int64_t fineness = (grid->dimensions == 2 ? 6 : 1) * (int64_t)solid / longest_cells(grid);
    return fineness > 1 ? (int)fineness : 1;
}

static int simulated_parts(const WispSceneInfo *info, bool is_smoke) {
    const int fields = (1 << WISP_SHOW_PARTICLES) - 1;
    return (fields & ~(!is_smoke << WISP_SHOW_TEMPERATURE)) | (info->particles > 0)
                                                                  << WISP_SHOW_PARTICLES;
}

static int stored_parts(const WispSceneInfo *info, const WispFramesInfo *file) {
    const int shown = info->view->scalar - 1;
    return shown < 0 ? file->channels
                     : (file->channels & ~(1 << WISP_SHOW_DENSITY)) |
                           (int)(file->named_fields >> shown & 1) << WISP_SHOW_DENSITY;
}

static bool has_channels(const WispFramesInfo *file, int first, uint64_t mask) {
    return first > 0 &&
           (!file || (file->named_fields >> (first - WISP_NAMED_SCALAR) & mask) == mask);
}

static int effect_parts(const WispView *view, const WispFramesInfo *file) {
    return (!file || file->fields >> WISP_VELOCITY & 1) << SNAPSHOT_VELOCITY |
           has_channels(file, view->flame_channel, 1) << SNAPSHOT_FLAME |
           has_channels(file, view->dye_channel, 7) * SNAPSHOT_DYE_PARTS;
}

SceneContents contents_of_scene(const WispSceneInfo *info, const WispFramesInfo *file,
                                bool is_draft) {
    const bool is_smoke = strcmp(info->model, "smoke") == 0;
    const int detail = (int)(info->output_grid.cells[0] / info->grid.cells[0]);
    return (SceneContents){
        .grid = file ? file->grid : info->output_grid,
        .detail = detail,
        .particle_cell = file ? 1 : detail,
        .parts = (file ? stored_parts(info, file) : simulated_parts(info, is_smoke)) |
                 effect_parts(info->view, file) | (info->obstacles > 0) << SNAPSHOT_SDF,
        .particles = file ? file->particles : info->particles,
        .smoke_is_particles = !is_smoke,
        .lacks_particles = file && file->particles < info->particles,
        .fineness = fineness_of(info, is_draft),
        .obstacles_move = info->obstacles_move};
}

size_t contents_bytes(const SceneContents *contents, int part) {
    size_t floats = (size_t)field_count(&contents->grid,
                                        part == SNAPSHOT_VELOCITY ? WISP_VELOCITY : WISP_DENSITY);
    for (int axis = 0; part == SNAPSHOT_SDF && axis < contents->grid.dimensions; axis++)
        floats *= (size_t)contents->fineness;
    return sizeof(float) * (part == WISP_SHOW_PARTICLES ? 3 * (size_t)contents->particles : floats);
}

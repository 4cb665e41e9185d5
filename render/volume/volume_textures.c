#include "render/volume/volume_textures.h"

#include "base/text.h"
#include "render/shader.h"

static const double MIN_OPTICAL_DEPTH = 0.003; /* invisible, even over the longest side */

int volume_textures_max_cells(void) {
    GLint most;
    glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &most);
    return most;
}

bool volume_textures_check_grid(const WispGrid *grid, int max_cells, WispError *error) {
    return longest_cells(grid) <= max_cells ||
           error_set(error, WISP_BAD_INPUT,
                     "%s cells are more than OpenGL can show here; the most is --resolution=%d",
                     text_of_grid(grid).text, max_cells);
}

/* Finds the bounding box of the cells where sign · value > threshold, and of their neighbours. With
 * interop the values are not on the host, but then a GPU draws, and can afford the whole box. */
static void find_bounds(const VolumeTextures *s, const float *values, const int n[3], float sign,
                        float threshold, vec3 bounds[2]) {
    glm_vec3_zero(bounds[0]);
    box_size(&s->contents.grid, bounds[1]);
    if (!values)
        return;
    int low[3] = {n[0], n[1], n[2]}, high[3] = {-2, -2, -2};
    for (int row = 0; row < n[1] * n[2]; row++, values += n[0]) {
        int first = 0, last = n[0] - 1;
        while (first <= last && !(sign * values[first] > threshold))
            first++;
        while (first < last && !(sign * values[last] > threshold))
            last--;
        const int from[3] = {first, row % n[1], row / n[1]}, to[3] = {last, from[1], from[2]};
        for (int axis = 0; first <= last && axis < 3; axis++) {
            low[axis] = from[axis] < low[axis] ? from[axis] : low[axis];
            high[axis] = to[axis] > high[axis] ? to[axis] : high[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        const float cell = bounds[1][axis] / (float)n[axis];
        bounds[1][axis] = cell * fminf((float)high[axis] + 2, (float)n[axis]);
        bounds[0][axis] = fminf(cell * fmaxf((float)low[axis] - 1, 0), bounds[1][axis]);
    }
}

static void add_flame_bounds(VolumeTextures *s, const float *values, const int n[3],
                             float threshold) {
    vec3 flame[2];
    find_bounds(s, values, n, 1, threshold, flame);
    if (s->smoke_bounds[1][0] == 0)
        glm_vec3_copy(flame[0], s->smoke_bounds[0]);
    if (flame[1][0] > 0)
        glm_aabb_merge(s->smoke_bounds, flame, s->smoke_bounds);
}

static void load_field(VolumeTextures *s, int part, const SnapshotPart *from,
                       const WispView *view) {
    const WispGrid *grid = &s->contents.grid;
    int n[3];
    for (int axis = 0; axis < 3; axis++)
        n[axis] = (int)grid->cells[axis] *
                  (part == SNAPSHOT_SDF && axis < grid->dimensions ? s->contents.fineness : 1);
    texture_bind(&s->fields[part], part, GL_R32F, n);
    const float *values = from->buffer ? NULL : from->floats.host;
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, from->buffer);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, n[0], n[1], n[2], GL_RED, GL_FLOAT, values);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    s->spans[part] = from->span;
    const double threshold =
        MIN_OPTICAL_DEPTH / fmax(view->smoke.extinction * longest_side(grid), 1e-30);
    if (part == WISP_SHOW_DENSITY)
        find_bounds(s, values, n, 1, (float)threshold, s->smoke_bounds);
    if (part == SNAPSHOT_FLAME)
        add_flame_bounds(s, values, n, (float)(0.01 * view->burn_rate * view->flame.fuel));
    if (part == SNAPSHOT_SDF)
        find_bounds(s, values, n, -1, -2, s->solid_bounds);
}

static void load_positions(VolumeTextures *s, const SnapshotPart *from) {
    const GLsizeiptr bytes = (GLsizeiptr)from->floats.bytes;
    if (!s->positions)
        glGenBuffers(1, &s->positions);
    glBindBuffer(GL_ARRAY_BUFFER, s->positions);
    glBufferData(GL_ARRAY_BUFFER, bytes, from->buffer ? NULL : from->floats.host, GL_STREAM_DRAW);
    glBindBuffer(GL_COPY_READ_BUFFER, from->buffer);
    if (from->buffer)
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, bytes);
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
}

bool volume_textures_upload(VolumeTextures *s, const Snapshot *snapshot, const WispView *view,
                            WispError *error) {
    const bool keeps_solids = has_part(s->parts, SNAPSHOT_SDF) &&
                              s->contents.generation == snapshot->contents.generation &&
                              !s->contents.obstacles_move;
    s->contents = snapshot->contents;
    s->parts = snapshot->parts;
    s->time = snapshot->time;
    for (int part = 0; part < SNAPSHOT_PARTS; part++)
        if (has_part(snapshot->parts, part) && part == WISP_SHOW_PARTICLES)
            load_positions(s, &snapshot->part[part]);
        else if (has_part(snapshot->parts, part) && !(part == SNAPSHOT_SDF && keeps_solids))
            load_field(s, part, &snapshot->part[part], view);
    context_finish();
    return context_check("hold the frame", error);
}

void light_direction(const WispView *view, vec3 direction) {
    const double *d = view->light.direction, length = hypot(hypot(d[0], d[1]), d[2]);
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = (float)(d[axis] / length);
}

void volume_textures_set_uniforms(const VolumeTextures *s, const WispView *view) {
    const WispGrid *grid = &s->contents.grid;
    const double unit = longest_side(grid);
    vec3 size, to_light;
    box_size(grid, size);
    light_direction(view, to_light);
    uniform_vector("size", size);
    uniform_vector("to_light", to_light);
    uniform_int("density", WISP_SHOW_DENSITY);
    uniform_int("sdf", SNAPSHOT_SDF);
    uniform_number("extinction", view->smoke.extinction * unit);
    uniform_number("inverse_fade", unit / view->smoke.fade);
    uniform_number("min_sigma", MIN_OPTICAL_DEPTH);
    uniform_number("sdf_spacing", 1 / ((double)longest_cells(grid) * s->contents.fineness));
}

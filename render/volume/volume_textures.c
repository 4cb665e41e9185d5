#include "render/volume/volume_textures.h"

#include "base/black_body.h"
#include "base/text.h"

static const double MIN_OPTICAL_DEPTH = 0.003; /* invisible, even over the longest side */
static const double MIN_FUEL = 1e-4, FLAME_BRIGHTNESS = 24; /* per unit of fuel and longest side */
static const double GLOW_BRIGHTNESS = 0.4;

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
    const bool is_vector = part == SNAPSHOT_VELOCITY;
    texture_bind(&s->fields[part], part, is_vector ? GL_RGB16F : GL_R32F, n);
    const float *values = from->buffer ? NULL : from->floats.host;
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, from->buffer);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, n[0], n[1], n[2], is_vector ? GL_RGB : GL_RED,
                    GL_FLOAT, values);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    s->spans[part] = from->span;
    const double threshold =
        MIN_OPTICAL_DEPTH / fmax(view->smoke.extinction * longest_side(grid), 1e-30);
    if (part == WISP_SHOW_DENSITY)
        find_bounds(s, values, n, 1, (float)threshold, s->smoke_bounds);
    if (part == SNAPSHOT_FLAME)
        add_flame_bounds(s, values, n, (float)(MIN_FUEL * view->burn_rate));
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

/* By default over a fifth of the box. */
static void set_fade(const WispGrid *grid, const WispView *view, const vec3 size) {
    vec3 inverse[2];
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const double given =
            side == 2 || axis >= grid->dimensions ? 0 : view->smoke.fade / longest_side(grid);
        const double usual = view->open_sides >> side & 1 ? (double)size[axis] / 5 : 0;
        inverse[side % 2][axis] = (float)(1 / fmax(isnan(view->smoke.fade) ? usual : given, 1e-20));
    }
    uniform_vector("fade_low", inverse[0]);
    uniform_vector("fade_high", inverse[1]);
}

static void set_emission(const VolumeTextures *s, const WispView *view) {
    const WispSpan heat = s->spans[WISP_SHOW_TEMPERATURE];
    uniform_int("temperature", WISP_SHOW_TEMPERATURE);
    uniform_int("flame", SNAPSHOT_FLAME);
    uniform_number("inverse_burn_rate", 1 / fmax(view->burn_rate, 1e-30));
    uniform_number("ambient_kelvin", view_ambient_kelvin(view));
    uniform_number("kelvin_per_unit", view_kelvin_per_unit(view));
    uniform_number("heat_scale", 1 / fmax((double)heat.high, 1e-20));
    uniform_number("flame_brightness", FLAME_BRIGHTNESS * view->flame.brightness);
    uniform_number("exponent", view->flame.exponent);
    uniform_number("glow", GLOW_BRIGHTNESS * view->smoke.glow);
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
    uniform_int("spline", UNIT_SPLINE);
    uniform_int("velocity", SNAPSHOT_VELOCITY);
    uniform_number("shutter",
                   has_part(s->parts, SNAPSHOT_VELOCITY) ? view->shutter / view->fps / unit : 0);
    uniform_vector("smoke_low", s->smoke_bounds[0]);
    uniform_vector("smoke_high", s->smoke_bounds[1]);
    set_fade(grid, view, size);
    set_emission(s, view);
    uniform_number("min_sigma", MIN_OPTICAL_DEPTH);
    uniform_number("sdf_spacing", 1 / ((double)longest_cells(grid) * s->contents.fineness));
}

bool volume_textures_fit_spline(VolumeTextures *s, Programs *programs, const WispView *view,
                                int variant, WispError *error) {
    if (!programs_use(programs, "medium spline_fit", variant & (WITH_HEAT | WITH_FLAME), error))
        return false;
    volume_textures_set_uniforms(s, view);
    texture_bind(&s->spline, UNIT_SPLINE, GL_RGBA16F, s->fields[WISP_SHOW_DENSITY].size);
    shader_fill(&s->spline, &s->framebuffer);
    return true;
}

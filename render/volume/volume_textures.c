#include "render/volume/volume_textures.h"

#include "base/text.h"
#include "render/shader.h"

static const double THIN = 0.003; /* an optical depth, over the longest side, that is not seen */

int subject_most_cells(void) {
    GLint most;
    glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &most);
    return most;
}

bool subject_fits(const WispGrid *grid, int most_cells, WispError *error) {
    return longest_cells(grid) <= most_cells ||
           error_set(error, WISP_BAD_INPUT,
                     "%s cells are more than OpenGL can show here; the most is --resolution=%d",
                     text_of_grid(grid).text, most_cells);
}

/* Around the cells where sign · value > least, and their neighbours. Where the values never reach
 * the host, a GPU draws them, and it can afford the whole box. */
static void find_bounds(const Subject *s, const float *values, const int n[3], float sign,
                        float least, vec3 bounds[2]) {
    glm_vec3_zero(bounds[0]);
    box_size(&s->offer.grid, bounds[1]);
    if (!values)
        return;
    int low[3] = {n[0], n[1], n[2]}, high[3] = {-2, -2, -2};
    for (int row = 0; row < n[1] * n[2]; row++, values += n[0]) {
        int first = 0, last = n[0] - 1;
        while (first <= last && !(sign * values[first] > least))
            first++;
        while (first < last && !(sign * values[last] > least))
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

static void load_field(Subject *s, int part, const ShotPart *from, const WispView *look) {
    const WispGrid *grid = &s->offer.grid;
    int n[3];
    for (int axis = 0; axis < 3; axis++)
        n[axis] = (int)grid->cells[axis] *
                  (part == SHOT_DISTANCE && axis < grid->dimensions ? s->offer.fineness : 1);
    texture_use(&s->fields[part], part, GL_R32F, n);
    const float *values = from->buffer ? NULL : from->floats.host;
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, from->buffer);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, n[0], n[1], n[2], GL_RED, GL_FLOAT, values);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    s->spans[part] = from->span;
    const double least = THIN / fmax(look->smoke.extinction * longest_side(grid), 1e-30);
    if (part == WISP_SHOW_DENSITY)
        find_bounds(s, values, n, 1, (float)least, s->smoke_bounds);
    if (part == SHOT_DISTANCE)
        find_bounds(s, values, n, -1, -2, s->solid_bounds);
}

static void load_positions(Subject *s, const ShotPart *from) {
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

bool subject_load(Subject *s, const Shot *shot, const WispView *look, WispError *error) {
    const bool keeps_solids = has_part(s->parts, SHOT_DISTANCE) &&
                              s->offer.take == shot->offer.take && !s->offer.obstacles_move;
    s->offer = shot->offer;
    s->parts = shot->parts;
    s->time = shot->time;
    for (int part = 0; part < SHOT_PARTS; part++)
        if (has_part(shot->parts, part) && part == WISP_SHOW_PARTICLES)
            load_positions(s, &shot->part[part]);
        else if (has_part(shot->parts, part) && !(part == SHOT_DISTANCE && keeps_solids))
            load_field(s, part, &shot->part[part], look);
    context_finish();
    return context_check("hold the frame", error);
}

void light_direction(const WispView *look, vec3 direction) {
    const double *d = look->light.direction, length = hypot(hypot(d[0], d[1]), d[2]);
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = (float)(d[axis] / length);
}

void subject_set_medium(const Subject *s, const WispView *look) {
    const WispGrid *grid = &s->offer.grid;
    const double unit = longest_side(grid);
    vec3 size, to_light;
    box_size(grid, size);
    light_direction(look, to_light);
    uniform_vector("size", size);
    uniform_vector("to_light", to_light);
    uniform_int("density", WISP_SHOW_DENSITY);
    uniform_int("distances", SHOT_DISTANCE);
    uniform_number("extinction", look->smoke.extinction * unit);
    uniform_number("sharpness", unit / look->smoke.fade);
    uniform_number("thin", THIN);
    uniform_number("solid_cell", 1 / ((double)longest_cells(grid) * s->offer.fineness));
}

#include "render/volume/renderer.h"

#include "base/clock.h"
#include "base/text.h"
#include "render/shader.h"
#include "render/volume/view_settings.h"

/* A variant of the program is its layers, and these. */
enum { WITH_HEAT = 64, IS_FLAT = 128, IS_FINE = 256 };
static const char *const variant_names[] = {"SMOKE", "SOLIDS", "POINTS", "SLICE", "FLOOR",
                                            "BOX",   "HEAT",   "FLAT",   "FINE"};

typedef struct {
    double stride; /* cells between a ray's samples */
    int voxels;    /* along an edge of the shadows' lattice */
    int64_t points;
} Quality;

static const Quality FINE = {0.6, 128, INT32_MAX}, DRAFT = {1.4, 36, 60000};

bool renderer_load(Renderer *r, const Shot *shot, const WispView *look, WispError *error) {
    if (shot->offer.take != r->subject.offer.take)
        r->legend = (Legend){0};
    r->shadowed = 0;
    return subject_load(&r->subject, shot, look, error);
}

static int variant_of(const Renderer *r, const WispView *look, bool draft) {
    const bool heat = r->layers & WISP_LAYER_SMOKE && look_shows_heat(look) &&
                      has_part(r->subject.parts, WISP_SHOW_TEMPERATURE);
    return r->layers | (heat ? WITH_HEAT : 0) | (draft ? 0 : IS_FINE) |
           (r->subject.offer.grid.dimensions == 2 ? IS_FLAT : 0);
}

static bool update_shadows(Renderer *r, const WispView *look, int variant, WispError *error) {
    const int casters = variant & (WISP_LAYER_SMOKE | WISP_LAYER_OBSTACLES);
    const int key = casters | (variant & IS_FINE) | WISP_LAYER_FLOOR;
    if (r->shadowed == key)
        return true;
    r->shadowed = key;
    const int shown = variant & IS_FLAT ? 0 : casters;
    const int voxels = shown ? (variant & IS_FINE ? FINE : DRAFT).voxels : 1;
    return shadows_cast(&r->shadows, &r->subject, look, shown, voxels, error);
}

static bool use_program(Renderer *r, int variant, WispError *error) {
    char prelude[256] = "";
    for (int n = 0; n < COUNT_OF(variant_names); n++)
        text_append(prelude, sizeof prelude, "#define %s %d\n", variant_names[n], variant >> n & 1);
    return shader_use(&r->programs[variant], "fullscreen", prelude,
                      "medium lighting smoke obstacles slice background raycast", error);
}

static void set_smoke(const Subject *s, const WispView *look, const Quality *quality) {
    const bool tinted = !isnan(look->smoke.tint[0]);
    uniform_int("temperature", WISP_SHOW_TEMPERATURE);
    uniform_color("albedo", look->smoke.color, 1);
    uniform_color("hot_albedo", tinted ? look->smoke.tint : look->smoke.color, 1);
    uniform_number("glow", look->smoke.glow);
    uniform_number("per_hot", 1 / look->smoke.hot);
    uniform_number("stride", quality->stride / fmax((double)longest_cells(&s->offer.grid), 32));
    uniform_vector("smoke_low", s->smoke_bounds[0]);
    uniform_vector("smoke_high", s->smoke_bounds[1]);
}

static void set_slice(Renderer *r, const WispView *look) {
    enum { SHADES = 256 };
    r->legend = legend_for(look, r->subject.spans[look->slice.field], &r->legend);
    float shades[SHADES][3];
    for (int n = 0; n < SHADES; n++)
        colors_at(r->legend.map, n / (SHADES - 1.0), shades[n]);
    texture_use(&r->colors, UNIT_COLORS, GL_RGBA8, (int[3]){SHADES, 1});
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SHADES, 1, GL_RGB, GL_FLOAT, shades);
    uniform_number("low", r->legend.low);
    uniform_number("range", r->legend.high - r->legend.low);
    uniform_int("field", look->slice.field);
    uniform_int("colors", UNIT_COLORS);
}

static void set_stage(const Subject *s, const WispView *look, const Camera *camera, int height) {
    const WispGrid *grid = &s->offer.grid;
    const int axis = look->slice.axis;
    uniform_vector("slice_normal",
                   (vec3){(float)(axis == 0), (float)(axis == 1), (float)(axis == 2)});
    uniform_number("slice_at", (look->slice.at - grid->origin[axis]) / longest_side(grid));
    uniform_vector("eye", camera->eye);
    uniform_matrix("rays", camera->rays[0]);
    uniform_number("pixel", 2 * (double)glm_vec3_norm((float *)camera->rays[1]) / height);
    uniform_color("solid_albedo", look->obstacles.color, 1);
    uniform_vector("solid_low", s->solid_bounds[0]);
    uniform_vector("solid_high", s->solid_bounds[1]);
    uniform_color("background", look->background, 1);
    uniform_number("exposure", look->exposure);
    uniform_int("is_film", look->tone == WISP_TONE_FILM);
}

/* The picture, and for the points' sake what each of its rays met. */
static void target_picture(Renderer *r, const int size[3], bool with_depths) {
    texture_use(&r->picture, UNIT_ANY, GL_RGBA8, size);
    texture_target(&r->picture, &r->framebuffer);
    if (with_depths)
        texture_use(&r->depths, UNIT_DEPTHS, GL_RGBA32F, size);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D,
                           with_depths ? r->depths.name : 0, 0);
    glDrawBuffers(1 + with_depths, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
}

static bool trace(Renderer *r, const WispView *look, int variant, float aspect, const int size[3],
                  WispError *error) {
    const Subject *s = &r->subject;
    const Quality *quality = variant & IS_FINE ? &FINE : &DRAFT;
    const Camera camera = camera_of(look, &s->offer.grid, s->time, aspect);
    subject_set_medium(s, look);
    shadows_set_lighting(&r->shadows, look);
    set_smoke(s, look, quality);
    set_stage(s, look, &camera, size[1]);
    if (variant & WISP_LAYER_SLICE)
        set_slice(r, look);
    target_picture(r, size, variant & WISP_LAYER_PARTICLES);
    shader_fill();
    if (!(variant & WISP_LAYER_PARTICLES))
        return true;
    if (!points_splat(&r->points, s, look, &camera, size, quality->points, error))
        return false;
    target_picture(r, size, false);
    return points_glow(&r->points, error);
}

bool renderer_draw(Renderer *r, const WispView *look, Canvas canvas, WispError *error) {
    if (!r->vertices)
        glGenVertexArrays(1, &r->vertices);
    glBindVertexArray(r->vertices);
    r->layers = look_layers(look, r->subject.parts);
    const int variant = variant_of(r, look, canvas.draft);
    const int size[3] = {(int)ceilf(canvas.scale * (float)canvas.width),
                         (int)ceilf(canvas.scale * (float)canvas.height)};
    if (!update_shadows(r, look, variant, error) || !use_program(r, variant, error))
        return false;
    context_finish();
    const double started = clock_seconds();
    if (!trace(r, look, variant, (float)canvas.width / (float)canvas.height, size, error))
        return false;
    context_finish();
    r->seconds = clock_seconds() - started;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas.framebuffer);
    glBlitFramebuffer(0, 0, size[0], size[1], 0, 0, canvas.width, canvas.height,
                      GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
    glViewport(0, 0, canvas.width, canvas.height);
    return context_check("draw the picture", error);
}

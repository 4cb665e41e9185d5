#include "render/volume/renderer.h"

#include "base/clock.h"
#include "base/text.h"
#include "render/shader.h"
#include "render/volume/view_settings.h"

/* A shader variant is a mask of the view's layers and of these bits. */
enum { WITH_HEAT = 64, IS_2D = 128, IS_FINE = 256, WITH_FLAME = 512, WITH_DYES = 1024 };
static const char *const variant_names[] = {"SMOKE", "SOLIDS", "PARTICLES", "SLICE", "FLOOR", "BOX",
                                            "HEAT",  "IS_2D",  "FINE",      "FLAME", "DYES"};

typedef struct {
    double step_cells; /* cells between a ray's samples */
    int voxels;        /* along an edge of the shadows' lattice */
    int64_t particles;
} Quality;

static const Quality FINE = {0.6, 128, INT32_MAX}, DRAFT = {1.4, 36, 60000};

bool renderer_load(Renderer *r, const Snapshot *snapshot, const WispView *view, WispError *error) {
    if (snapshot->contents.generation != r->textures.contents.generation)
        r->legend = (Legend){0};
    r->shadow_key = 0;
    return volume_textures_upload(&r->textures, snapshot, view, error);
}

static int variant_of(const Renderer *r, const WispView *view, bool draft) {
    const bool heat = r->layers & WISP_LAYER_SMOKE && view_settings_show_heat(view) &&
                      has_part(r->textures.parts, WISP_SHOW_TEMPERATURE);
    const int effects = (has_part(r->textures.parts, SNAPSHOT_FLAME) ? WITH_FLAME : 0) |
                        (has_part(r->textures.parts, SNAPSHOT_DYES) ? WITH_DYES : 0);
    return r->layers | effects | (heat ? WITH_HEAT : 0) | (draft ? 0 : IS_FINE) |
           (r->textures.contents.grid.dimensions == 2 ? IS_2D : 0);
}

static bool update_shadows(Renderer *r, const WispView *view, int variant, WispError *error) {
    const int casters = variant & (WISP_LAYER_SMOKE | WISP_LAYER_OBSTACLES);
    const int key = casters | (variant & IS_FINE) | WISP_LAYER_FLOOR;
    if (r->shadow_key == key)
        return true;
    r->shadow_key = key;
    const int shown = variant & IS_2D ? 0 : casters;
    const int voxels = shown ? (variant & IS_FINE ? FINE : DRAFT).voxels : 1;
    return shadows_cast(&r->shadows, &r->textures, view, shown, voxels, error);
}

static bool use_program(Renderer *r, int variant, WispError *error) {
    char prelude[320] = "";
    for (int n = 0; n < COUNT_OF(variant_names); n++)
        text_append(prelude, sizeof prelude, "#define %s %d\n", variant_names[n], variant >> n & 1);
    return shader_use(&r->programs[variant], "fullscreen", prelude,
                      "medium lighting smoke obstacles slice background raycast", error);
}

static void set_smoke_uniforms(const VolumeTextures *s, const WispView *view,
                               const Quality *quality) {
    const bool tinted = !isnan(view->smoke.tint[0]);
    uniform_int("temperature", WISP_SHOW_TEMPERATURE);
    uniform_color("albedo", view->smoke.color, 1);
    uniform_color("hot_albedo", tinted ? view->smoke.tint : view->smoke.color, 1);
    uniform_int("flame", SNAPSHOT_FLAME);
    uniform_int("cyan", SNAPSHOT_DYES);
    uniform_int("magenta", SNAPSHOT_DYES + 1);
    uniform_int("yellow", SNAPSHOT_DYES + 2);
    uniform_number("flame_brightness", view->flame.brightness);
    uniform_number("inverse_flame", 1 / fmax(view->burn_rate * view->flame.fuel, 1e-30));
    uniform_number("glow", view->smoke.glow);
    uniform_number("inverse_hot", 1 / view->smoke.hot);
    uniform_number("step_length",
                   quality->step_cells / fmax((double)longest_cells(&s->contents.grid), 32));
    uniform_vector("smoke_low", s->smoke_bounds[0]);
    uniform_vector("smoke_high", s->smoke_bounds[1]);
}

static void set_slice_uniforms(Renderer *r, const WispView *view) {
    enum { SHADES = 256 };
    r->legend = colormap_legend(view, r->textures.spans[view->slice.field], &r->legend);
    float shades[SHADES][3];
    for (int n = 0; n < SHADES; n++)
        colormap_sample(r->legend.map, n / (SHADES - 1.0), shades[n]);
    texture_bind(&r->colors, UNIT_COLORMAP, GL_RGBA8, (int[3]){SHADES, 1});
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SHADES, 1, GL_RGB, GL_FLOAT, shades);
    uniform_number("low", r->legend.low);
    uniform_number("range", r->legend.high - r->legend.low);
    uniform_int("field", view->slice.field);
    uniform_int("colormap", UNIT_COLORMAP);
}

static void set_scene_uniforms(const VolumeTextures *s, const WispView *view, const Camera *camera,
                               int height) {
    const WispGrid *grid = &s->contents.grid;
    const int axis = view->slice.axis;
    uniform_vector("slice_normal",
                   (vec3){(float)(axis == 0), (float)(axis == 1), (float)(axis == 2)});
    uniform_number("slice_at", (view->slice.at - grid->origin[axis]) / longest_side(grid));
    uniform_vector("eye", camera->eye);
    uniform_matrix("rays", camera->rays[0]);
    uniform_number("pixel_angle", 2 * (double)glm_vec3_norm((float *)camera->rays[1]) / height);
    uniform_color("solid_albedo", view->obstacles.color, 1);
    uniform_vector("solid_low", s->solid_bounds[0]);
    uniform_vector("solid_high", s->solid_bounds[1]);
    uniform_color("background", view->background, 1);
    uniform_number("exposure", view->exposure);
    uniform_int("is_film", view->tone == WISP_TONE_FILM);
}

/* Renders into the picture, and `with_depths` also into the depths that hide particles. */
static void target_picture(Renderer *r, const int size[3], bool with_depths) {
    texture_bind(&r->picture, UNIT_ANY, GL_RGBA8, size);
    texture_set_as_target(&r->picture, &r->framebuffer);
    if (with_depths)
        texture_bind(&r->depths, UNIT_DEPTHS, GL_RGBA32F, size);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D,
                           with_depths ? r->depths.name : 0, 0);
    glDrawBuffers(1 + with_depths, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
}

static bool trace(Renderer *r, const WispView *view, int variant, float aspect, const int size[3],
                  WispError *error) {
    const VolumeTextures *s = &r->textures;
    const Quality *quality = variant & IS_FINE ? &FINE : &DRAFT;
    const Camera camera = camera_of(view, &s->contents.grid, s->time, aspect);
    volume_textures_set_uniforms(s, view);
    shadows_set_lighting(&r->shadows, view);
    set_smoke_uniforms(s, view, quality);
    set_scene_uniforms(s, view, &camera, size[1]);
    if (variant & WISP_LAYER_SLICE)
        set_slice_uniforms(r, view);
    target_picture(r, size, variant & WISP_LAYER_PARTICLES);
    shader_draw_fullscreen();
    if (!(variant & WISP_LAYER_PARTICLES))
        return true;
    if (!particle_renderer_splat(&r->particles, s, view, &camera, size, quality->particles, error))
        return false;
    target_picture(r, size, false);
    return particle_renderer_composite(&r->particles, error);
}

bool renderer_draw(Renderer *r, const WispView *view, Canvas canvas, WispError *error) {
    if (!r->vertex_array)
        glGenVertexArrays(1, &r->vertex_array);
    glBindVertexArray(r->vertex_array);
    r->layers = view_settings_layers(view, r->textures.parts);
    const int variant = variant_of(r, view, canvas.draft);
    const int size[3] = {(int)ceilf(canvas.scale * (float)canvas.width),
                         (int)ceilf(canvas.scale * (float)canvas.height)};
    if (!update_shadows(r, view, variant, error) || !use_program(r, variant, error))
        return false;
    context_finish();
    const double started = clock_seconds();
    if (!trace(r, view, variant, (float)canvas.width / (float)canvas.height, size, error))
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

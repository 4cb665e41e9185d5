#include "render/volume/renderer.h"

#include "base/clock.h"
#include "render/volume/view_settings.h"

static const char RAYCAST[] = "medium emission sampling fire_light lighting noise tone smoke "
                              "obstacles slice background raycast";

/* One picture. */
typedef struct {
    const WispView *view;
    Canvas canvas;
    const Quality *quality;
    int size[3], variant, passes;
    double bloom;
} RenderPlan;

bool renderer_load(Renderer *r, const Snapshot *snapshot, const WispView *view, WispError *error) {
    if (snapshot->contents.generation != r->textures.contents.generation)
        r->legend = (Legend){0};
    r->light_key = 0;
    return volume_textures_upload(&r->textures, snapshot, view, error);
}

static int smoke_variant(const WispView *view, int parts) {
    const bool has_flame = has_part(parts, SNAPSHOT_FLAME);
    const bool has_heat = view_settings_show_heat(view) && has_part(parts, WISP_SHOW_TEMPERATURE);
    return (has_heat ? WITH_HEAT : 0) | (has_flame ? WITH_FLAME : 0) |
           (has_part(parts, SNAPSHOT_DYES) ? WITH_DYES : 0) |
           (has_flame || (has_heat && view->smoke.glow > 0) ? WITH_EMISSION : 0);
}

/* Motion blur makes noise, and gets twice the rays. A draft's particles have no bloom. */
static RenderPlan plan_of(const Renderer *r, const WispView *view, Canvas canvas) {
    const bool is_fine = canvas.quality != WISP_QUALITY_DRAFT, blurs = view->shutter > 0;
    const bool has_particles = r->layers & WISP_LAYER_PARTICLES;
    RenderPlan s = {
        view,
        canvas,
        quality_of(canvas.quality),
        {(int)ceilf(canvas.scale * (float)canvas.width),
         (int)ceilf(canvas.scale * (float)canvas.height)},
        .variant = r->layers | (is_fine ? IS_FINE : 0) | (blurs ? WITH_BLUR : 0) |
                   (r->layers & WISP_LAYER_SMOKE ? smoke_variant(view, r->textures.parts) : 0) |
                   (r->textures.contents.grid.dimensions == 2 ? IS_2D : 0)};
    s.passes = canvas.is_live ? 1 : s.quality->passes << blurs;
    s.bloom = s.variant & WITH_EMISSION || (has_particles && is_fine) ? view->bloom : 0;
    if (s.passes == 1 && s.bloom == 0 && !has_particles && canvas.format != PIXELS_LINEAR)
        s.variant |= IS_DIRECT;
    return s;
}

static bool update_light(Renderer *r, const RenderPlan *s, WispError *error) {
    const int variant = s->variant & (CASTERS | WISP_LAYER_FLOOR | WITH_HEAT | WITH_FLAME |
                                      WITH_EMISSION | IS_2D | IS_FINE);
    const int key = 4 * variant + 1 + (int)s->canvas.quality;
    if (r->light_key == key)
        return true;
    r->light_key = key;
    const int casters = variant & IS_2D ? 0 : variant & CASTERS;
    return (!(variant & IS_FINE && variant & WISP_LAYER_SMOKE) ||
            volume_textures_fit_spline(&r->textures, &r->programs, s->view, variant, error)) &&
           shadows_cast(&r->shadows, &r->programs, &r->textures, s->view, casters,
                        casters ? s->quality->shadow_voxels : 1, error) &&
           gathered_light_update(&r->light, &r->programs, &r->textures, s->view, variant,
                                 s->quality, error);
}

static void set_smoke_uniforms(const VolumeTextures *s, const WispView *view,
                               const Quality *quality) {
    const bool tinted = !isnan(view->smoke.tint[0]);
    uniform_color("albedo", view->smoke.color, 1);
    uniform_color("hot_albedo", tinted ? view->smoke.tint : view->smoke.color, 1);
    uniform_int("cyan", SNAPSHOT_DYES);
    uniform_int("magenta", SNAPSHOT_DYES + 1);
    uniform_int("yellow", SNAPSHOT_DYES + 2);
    uniform_number("inverse_hot", 1 / view->smoke.hot);
    uniform_number("anisotropy", view->smoke.anisotropy);
    uniform_number("step_length",
                   quality->step_cells / fmax((double)longest_cells(&s->contents.grid), 32));
}

static void set_slice_uniforms(Renderer *r, const WispView *view) {
    enum { SHADES = 256 };
    r->legend = colormap_legend(view, r->textures.spans[view->slice.field], &r->legend);
    float shades[SHADES][3];
    for (int n = 0; n < SHADES; n++)
        colormap_sample(r->legend.map, n / (SHADES - 1.0), shades[n]);
    texture_bind(&r->colors, UNIT_COLORMAP, GL_SRGB8_ALPHA8, (int[3]){SHADES, 1});
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SHADES, 1, GL_RGB, GL_FLOAT, shades);
    uniform_number("low", r->legend.low);
    uniform_number("range", r->legend.high - r->legend.low);
    uniform_int("field", view->slice.field);
    uniform_int("colormap", UNIT_COLORMAP);
}

static void set_scene_uniforms(const VolumeTextures *s, const WispView *view) {
    const WispGrid *grid = &s->contents.grid;
    const int axis = view->slice.axis;
    uniform_vector("slice_normal",
                   (vec3){(float)(axis == 0), (float)(axis == 1), (float)(axis == 2)});
    uniform_number("slice_at", (view->slice.at - grid->origin[axis]) / longest_side(grid));
    uniform_color("solid_albedo", view->obstacles.color, 1);
    uniform_vector("solid_low", s->solid_bounds[0]);
    uniform_vector("solid_high", s->solid_bounds[1]);
    uniform_color("background", view->background, 1);
}

/* `moment` is from −1/2 to 1/2 of the time for which the shutter is open. */
static Camera camera_at(const VolumeTextures *t, const RenderPlan *s, double moment) {
    const double dt = moment * s->view->shutter / s->view->fps;
    WispView view = *s->view;
    const WispCamera *rate = &view.camera_rate;
    view.camera.yaw += dt * rate->yaw;
    view.camera.pitch += dt * rate->pitch;
    view.camera.zoom *= exp(dt * rate->zoom / view.camera.zoom);
    view.camera.fov *= exp(dt * rate->fov / view.camera.fov);
    for (int axis = 0; axis < 3; axis++)
        view.camera.target[axis] += dt * rate->target[axis];
    return camera_of(&view, &t->contents.grid, t->time + dt,
                     (float)s->canvas.width / (float)s->canvas.height);
}

static void set_camera_uniforms(const VolumeTextures *t, const RenderPlan *s) {
    Camera opening = camera_at(t, s, -0.5), closing = camera_at(t, s, 0.5);
    uniform_vector("eye_opening", opening.eye);
    uniform_vector("eye_closing", closing.eye);
    uniform_matrix("rays_opening", opening.rays[0]);
    uniform_matrix("rays_closing", closing.rays[0]);
    uniform_number("pixel_angle", 2 * (double)glm_vec3_norm(opening.rays[1]) / s->size[1]);
}

/* The middle of the stratum that pass n takes, when the passes go through them by an odd stride. */
static double stratum(int n, int stride, int passes) {
    return (n * stride % passes + 0.5) / passes;
}

static int bits_reversed(int n, int passes) {
    return passes > 1 ? n % 2 * passes / 2 + bits_reversed(n / 2, passes / 2) : 0;
}

/* Within a pixel the passes lie on Hammersley's points. */
static void cast_rays(const RenderPlan *s) {
    uniform_int("passes", s->passes);
    glBlendFunc(GL_ONE, GL_ONE);
    for (int n = 0; n < s->passes; n++) {
        uniform_int("pass", n);
        uniform_pair("subpixel", (2 * stratum(n, 1, s->passes) - 1) / s->size[0],
                     (2 * stratum(bits_reversed(n, s->passes), 1, s->passes) - 1) / s->size[1]);
        uniform_pair("strata", stratum(n, 7, s->passes), stratum(n, 13, s->passes));
        shader_draw_fullscreen();
        glEnable(GL_BLEND);
    }
    glDisable(GL_BLEND);
}

static bool add_particles(Renderer *r, const RenderPlan *s, WispError *error) {
    const Camera camera = camera_at(&r->textures, s, 0);
    return particle_renderer_splat(&r->particles, &r->textures, s->view, &camera, s->size,
                                   s->quality->particles, error) &&
           film_add_emission(&r->film, &r->programs, &r->particles.splats, error);
}

static bool trace(Renderer *r, const RenderPlan *s, WispError *error) {
    const bool has_particles = s->variant & WISP_LAYER_PARTICLES;
    const bool is_transparent = s->canvas.format != PIXELS_RGB;
    volume_textures_set_uniforms(&r->textures, s->view);
    shadows_set_lighting(&r->shadows, s->view);
    gathered_light_set_uniforms(&r->light);
    film_set_uniforms(&r->film, s->view, is_transparent);
    set_smoke_uniforms(&r->textures, s->view, s->quality);
    set_scene_uniforms(&r->textures, s->view);
    set_camera_uniforms(&r->textures, s);
    if (s->variant & WISP_LAYER_SLICE)
        set_slice_uniforms(r, s->view);
    if (s->variant & IS_DIRECT)
        film_target_picture(&r->film, s->size);
    else
        film_target_layers(&r->film, s->size, has_particles);
    cast_rays(s);
    return (!has_particles || add_particles(r, s, error)) &&
           (s->variant & IS_DIRECT || s->canvas.format == PIXELS_LINEAR ||
            film_develop(&r->film, &r->programs, s->view, s->bloom, is_transparent, error));
}

bool renderer_draw(Renderer *r, const WispView *view, Canvas canvas, WispError *error) {
    if (!r->vertex_array)
        glGenVertexArrays(1, &r->vertex_array);
    glBindVertexArray(r->vertex_array);
    r->layers = view_settings_layers(view, r->textures.parts);
    const RenderPlan plan = plan_of(r, view, canvas);
    if (!update_light(r, &plan, error) || !programs_use(&r->programs, RAYCAST, plan.variant, error))
        return false;
    context_finish();
    const double started = clock_seconds();
    if (!trace(r, &plan, error))
        return false;
    context_finish();
    r->seconds = clock_seconds() - started;
    if (canvas.format != PIXELS_LINEAR) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas.framebuffer);
        glBlitFramebuffer(0, 0, plan.size[0], plan.size[1], 0, 0, canvas.width, canvas.height,
                          GL_COLOR_BUFFER_BIT, GL_LINEAR);
        glBindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
        glViewport(0, 0, canvas.width, canvas.height);
    }
    return context_check("draw the picture", error);
}

#include "render/volume/gathered_light.h"

#include <stdlib.h>

#include "render/volume/colormap.h"

void gathered_light_set_uniforms(const GatheredLight *g) {
    uniform_int("coarse", UNIT_COARSE);
    uniform_int("gathered", UNIT_GATHERED);
    uniform_int("floor_light", UNIT_FLOOR);
    uniform_vector("lattice_cell", g->cell);
    uniform_int("light_count", g->fire.count);
    uniform_array("light_spheres", 4, g->fire.count, g->fire.spheres[0]);
    uniform_array("light_intensities", 3, g->fire.count, g->fire.intensities[0]);
}

static bool fit_fire(GatheredLight *g, const WispView *view, int lights, WispError *error) {
    const int *n = g->coarse.size;
    float *emission = error_calloc(error, (int64_t)n[0] * n[1] * n[2], sizeof(float[3]));
    if (!emission)
        return false;
    texture_bind(&g->coarse, UNIT_COARSE, GL_RGBA32F, n);
    glGetTexImage(GL_TEXTURE_3D, 0, GL_RGB, GL_FLOAT, emission);
    fire_lights_fit(&g->fire, lights, emission, n, g->cell);
    for (int light = 0; light < g->fire.count; light++)
        glm_vec3_scale(g->fire.intensities[light], (float)view->flame.light,
                       g->fire.intensities[light]);
    free(emission);
    return true;
}

/* With nothing in the way, and no fire. */
static void clear(GatheredLight *g, Texture *t, int unit, int layers) {
    texture_bind(t, unit, GL_RGBA16F, (int[3]){1, 1, layers});
    texture_set_as_target(t, &g->framebuffer);
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 0, 1});
}

static void fill(GatheredLight *g, const VolumeTextures *textures, const WispView *view,
                 const Texture *t) {
    const double *color = view->smoke.color;
    volume_textures_set_uniforms(textures, view);
    gathered_light_set_uniforms(g);
    uniform_number("penetration",
                   0.7 - 0.5 * (double)srgb_to_linear((color[0] + color[1] + color[2]) / 3));
    shader_fill(t, &g->framebuffer);
}

bool gathered_light_update(GatheredLight *g, Programs *programs, const VolumeTextures *textures,
                           const WispView *view, int variant, const Quality *quality,
                           WispError *error) {
    const WispGrid *grid = &textures->contents.grid;
    const double voxels = fmin(quality->light_voxels, fmax((double)longest_cells(grid), 24));
    const int texels = (int)fmin(quality->floor_texels, 4 * voxels);
    int n[3];
    box_size(grid, g->cell);
    for (int axis = 0; axis < 3; axis++) {
        n[axis] = (int)ceil(voxels * (double)g->cell[axis]);
        g->cell[axis] /= (float)n[axis];
    }
    g->fire.count = 0;
    if (variant & IS_2D || !(variant & CASTERS)) {
        clear(g, &g->volume, UNIT_GATHERED, 1);
        clear(g, &g->floor, UNIT_FLOOR, 0);
        return true;
    }
    const int sources = variant & WITH_EMISSION ? WITH_EMISSION | WITH_HEAT | WITH_FLAME : 0;
    texture_bind(&g->coarse, UNIT_COARSE, GL_RGBA32F, n);
    texture_bind(&g->volume, UNIT_GATHERED, GL_RGBA16F, n);
    texture_bind(&g->floor, UNIT_FLOOR, GL_RGBA16F, (int[3]){texels, texels});
    if (!programs_use(programs, "medium emission coarse_medium",
                      variant & (CASTERS | IS_FINE | sources), error))
        return false;
    fill(g, textures, view, &g->coarse);
    if ((sources && !fit_fire(g, view, quality->fire_lights, error)) ||
        !programs_use(programs, "medium fire_light gather_volume",
                      variant & (WISP_LAYER_OBSTACLES | IS_FINE), error))
        return false;
    fill(g, textures, view, &g->volume);
    if (!(variant & WISP_LAYER_FLOOR))
        return true;
    if (!programs_use(programs, "medium fire_light gather_floor", variant & IS_FINE, error))
        return false;
    fill(g, textures, view, &g->floor);
    return true;
}

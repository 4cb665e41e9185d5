#include "render/volume/shadows.h"

enum { MARGIN = 3 }; /* voxels round the box, into which a shadow may blur */

static void fit_lattice(Shadows *s, const WispGrid *grid, const WispView *view, int voxels,
                        int n[3]) {
    mat3 axes;
    vec3 size, extent = {0};
    light_direction(view, axes[2]);
    glm_vec3_negate(axes[2]);
    glm_vec3_crossn(fabsf(axes[2][1]) < 0.99f ? GLM_YUP : GLM_ZUP, axes[2], axes[0]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
    box_size(grid, size);
    for (int edge = 0; edge < 3; edge++)
        for (int axis = 0; axis < 3; axis++)
            extent[edge] += fabsf(axes[edge][axis]) * size[axis];
    /* Finer than the cells would show nothing more, unless they are very few. */
    s->voxel = fmaxf(cbrtf(extent[0] * extent[1] * extent[2]) / (float)voxels,
                     1 / fmaxf((float)longest_cells(grid), 64));
    s->voxel = fmaxf(s->voxel, glm_vec3_max(extent) / (3.0f * (float)voxels));
    glm_vec3_scale(size, 0.5f, s->corner);
    for (int edge = 0; edge < 3; edge++) {
        n[edge] = (int)ceilf(extent[edge] / s->voxel) + 2 * MARGIN;
        glm_vec3_scale(axes[edge], (float)n[edge] * s->voxel, s->edges[edge]);
        glm_vec3_muladds(s->edges[edge], -0.5f, s->corner);
    }
}

static void sweep(Shadows *s, const int n[3]) {
    const int layer_size[3] = {n[0], n[1]};
    texture_bind(&s->volume, UNIT_SHADOWS, GL_RGBA16F, n);
    texture_bind(&s->layers[0], UNIT_SWEEP, GL_RGBA16F, layer_size);
    texture_bind(&s->layers[1], UNIT_SWEEP, GL_RGBA16F, layer_size);
    texture_set_as_target(&s->layers[1], &s->framebuffer);
    glDrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, s->volume.name, 0, 0);
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 1, 1, 1});
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    for (int k = 0; k < n[2]; k++) {
        texture_bind(&s->layers[1 - k % 2], UNIT_SWEEP, GL_RGBA16F, layer_size);
        texture_set_as_target(&s->layers[k % 2], &s->framebuffer);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, s->volume.name, 0, k);
        uniform_number("layer", (k + 0.5) / n[2]);
        uniform_number("diagonal", k % 2 ? 1 : -1);
        shader_draw_fullscreen();
    }
}

bool shadows_cast(Shadows *s, Programs *programs, const VolumeTextures *textures,
                  const WispView *view, int layers, int voxels, WispError *error) {
    if (!programs_use(programs, "medium shadow_sweep", layers, error))
        return false;
    int n[3];
    fit_lattice(s, &textures->contents.grid, view, voxels, n);
    volume_textures_set_uniforms(textures, view);
    uniform_int("previous", UNIT_SWEEP);
    uniform_matrix("edges", s->edges[0]);
    uniform_vector("corner", s->corner);
    uniform_number("voxel", (double)s->voxel);
    sweep(s, n);
    return true;
}

void shadows_set_lighting(const Shadows *s, const WispView *view) {
    mat3 to_lattice;
    glm_mat3_inv((vec3 *)s->edges, to_lattice);
    uniform_int("shadows", UNIT_SHADOWS);
    uniform_matrix("to_lattice", to_lattice[0]);
    uniform_vector("corner", s->corner);
    uniform_number("voxel", (double)s->voxel);
    uniform_color("key_light", view->light.color, 3.6 * view->light.strength);
    uniform_color("ambient", (double[]){0.66, 0.78, 1}, 0.27 * view->light.ambient);
}

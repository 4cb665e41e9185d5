#include "render/volume.h"

#include <string.h>

#include "base/text.h"
#include "render/context.h"

enum { DENSITY_UNIT, LIGHT_UNIT, PICTURE_UNIT };

static GLuint new_field(int unit, const int n[3]) {
    const GLuint texture = context_new_texture(unit, GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R32F, n[0], n[1], n[2], 0, GL_RED, GL_FLOAT, NULL);
    return texture;
}

static float longest_side(const WispGrid *grid) {
    return fmaxf(fmaxf((float)grid->cells[0], (float)grid->cells[1]), (float)grid->cells[2]);
}

static bool create_fields(Volume *v, WispError *error) {
    const float shrink = fminf(1, (v->software ? 48.0f : 128.0f) / longest_side(&v->grid));
    int cells[3];
    for (int axis = 0; axis < 3; axis++) {
        cells[axis] = (int)v->grid.cells[axis];
        v->light_cells[axis] = (int)ceilf(shrink * (float)cells[axis]);
    }
    v->density = new_field(DENSITY_UNIT, cells);
    v->light_depth = new_field(LIGHT_UNIT, v->light_cells);
    v->picture = context_new_texture(PICTURE_UNIT, GL_TEXTURE_2D);
    return glGetError() == GL_NO_ERROR ||
           error_set(error, WISP_BAD_INPUT,
                     "%s cells are more than OpenGL can show here; lower --resolution",
                     text_of_grid(&v->grid).text);
}

static void set_constants(const Volume *v, GLuint program) {
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "density"), DENSITY_UNIT);
    glUniform1i(glGetUniformLocation(program, "light_depth"), LIGHT_UNIT);
    glUniform1i(glGetUniformLocation(program, "is_flat"), v->grid.dimensions == 2);
    glUniform1f(glGetUniformLocation(program, "stride"),
                (v->software ? 1.25f : 0.5f) / longest_side(&v->grid));
    const Camera framing = camera_framing(&v->grid);
    glUniform3fv(glGetUniformLocation(program, "size"), 1, framing.size);
}

bool volume_init(Volume *v, const WispGrid *grid, WispError *error) {
    *v = (Volume){.grid = *grid, .software = context_is_software()};
    if (!(v->light_program = shader_program("light", error)) ||
        !(v->march_program = shader_program("volume", error)) || !create_fields(v, error))
        return false;
    set_constants(v, v->light_program);
    set_constants(v, v->march_program);
    glGenFramebuffers(1, &v->framebuffer);
    glGenVertexArrays(1, &v->vertices);
    return true;
}

static void cast_shadows(const Volume *v) {
    const int *n = v->light_cells;
    const GLint layer = glGetUniformLocation(v->light_program, "layer");
    glUseProgram(v->light_program);
    glBindVertexArray(v->vertices);
    glBindFramebuffer(GL_FRAMEBUFFER, v->framebuffer);
    glViewport(0, 0, n[0], n[1]);
    for (int k = 0; k < n[2]; k++) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, v->light_depth, 0, k);
        glUniform1f(layer, ((float)k + 0.5f) / (float)n[2]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

void volume_load(Volume *v, const float *density) {
    const int64_t *n = v->grid.cells;
    glActiveTexture(GL_TEXTURE0 + DENSITY_UNIT);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, (int)n[0], (int)n[1], (int)n[2], GL_RED, GL_FLOAT,
                    density);
    if (v->grid.dimensions == 3)
        cast_shadows(v);
}

/* Makes the off-screen picture the target, at the window's size or less. */
static void target_picture(Volume *v, int width, int height) {
    const float most_pixels = v->software && v->grid.dimensions == 3 ? 1.2e5f : 4e6f;
    const float shrink = fminf(1, sqrtf(most_pixels / (float)width / (float)height));
    const int size[2] = {(int)ceilf(shrink * (float)width), (int)ceilf(shrink * (float)height)};
    if (memcmp(size, v->picture_size, sizeof size) != 0) {
        glActiveTexture(GL_TEXTURE0 + PICTURE_UNIT);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size[0], size[1], 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     NULL);
        memcpy(v->picture_size, size, sizeof size);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, v->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, v->picture, 0);
    glViewport(0, 0, size[0], size[1]);
}

void volume_draw(Volume *v, const Camera *camera, int width, int height) {
    vec3 eye;
    mat3 rays;
    camera_rays(camera, (float)width / (float)height, eye, rays);
    target_picture(v, width, height);
    glUseProgram(v->march_program);
    glBindVertexArray(v->vertices);
    glUniform3fv(glGetUniformLocation(v->march_program, "eye"), 1, eye);
    glUniformMatrix3fv(glGetUniformLocation(v->march_program, "rays"), 1, GL_FALSE, rays[0]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, v->picture_size[0], v->picture_size[1], 0, 0, width, height,
                      GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

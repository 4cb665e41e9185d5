#include "render/points.h"

#include "render/context.h"

enum { LIGHT_UNIT = 3 }; /* after the volume's */

static GLsizeiptr position_bytes(const Points *p) {
    return (GLsizeiptr)sizeof(float[3]) * p->count;
}

static void set_constants(const Points *p, const WispGrid *grid) {
    const Camera framing = camera_framing(grid);
    const double *origin = grid->origin;
    glUseProgram(p->splat_program);
    glUniform3f(glGetUniformLocation(p->splat_program, "origin"), (float)origin[0],
                (float)origin[1], (float)origin[2]);
    glUniform1f(glGetUniformLocation(p->splat_program, "longest_side"),
                (float)((double)grid->cells[0] * grid->spacing) / framing.size[0]);
    glUseProgram(p->glow_program);
    glUniform1i(glGetUniformLocation(p->glow_program, "light"), LIGHT_UNIT);
}

bool points_init(Points *p, const WispGrid *grid, int count, WispError *error) {
    *p = (Points){.count = count};
    if (!(p->splat_program = shader_pair("point", "splat", error)) ||
        !(p->glow_program = shader_program("glow", error)))
        return false;
    set_constants(p, grid);
    p->light = context_new_texture(LIGHT_UNIT, GL_TEXTURE_2D);
    glGenFramebuffers(1, &p->framebuffer);
    glGenVertexArrays(1, &p->vertices);
    glBindVertexArray(p->vertices);
    glGenBuffers(1, &p->positions);
    glBindBuffer(GL_ARRAY_BUFFER, p->positions);
    glBufferData(GL_ARRAY_BUFFER, position_bytes(p), NULL, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return glGetError() == GL_NO_ERROR ||
           error_set(error, WISP_BAD_INPUT,
                     "%d particles are more than OpenGL can show here; lower particles.count",
                     count);
}

void points_load(Points *p, const float *positions) {
    glBindBuffer(GL_ARRAY_BUFFER, p->positions);
    glBufferSubData(GL_ARRAY_BUFFER, 0, position_bytes(p), positions);
}

static void target_light(Points *p, int width, int height) {
    if (p->light_size[0] != width || p->light_size[1] != height) {
        glActiveTexture(GL_TEXTURE0 + LIGHT_UNIT);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
        p->light_size[0] = width;
        p->light_size[1] = height;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, p->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, p->light, 0);
    glViewport(0, 0, width, height);
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
}

/* All the points together give the same light whatever their count, until one alone would glare.
 * A brighter point is a wider one. */
static void splat(const Points *p, const Camera *camera, int width, int height) {
    vec3 eye;
    mat3 rays, to_screen;
    camera_rays(camera, (float)width / (float)height, eye, rays);
    glm_mat3_inv(rays, to_screen);
    const float side = fminf((float)width, (float)height);
    const float light = fminf(0.05f * side * side / (float)p->count, 3e-6f * side * side);
    const float size = ceilf(sqrtf(light));
    const GLuint program = p->splat_program;
    glUseProgram(program);
    glUniform3fv(glGetUniformLocation(program, "eye"), 1, eye);
    glUniformMatrix3fv(glGetUniformLocation(program, "to_screen"), 1, GL_FALSE, to_screen[0]);
    glUniform1f(glGetUniformLocation(program, "focus"), camera->distance);
    glUniform1f(glGetUniformLocation(program, "brightness"), light / (size * size));
    glPointSize(size);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_POINTS, 0, p->count);
}

void points_draw(Points *p, const Camera *camera, int width, int height) {
    glBindVertexArray(p->vertices);
    target_light(p, width, height);
    glEnable(GL_BLEND);
    splat(p, camera, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(p->glow_program);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
}

#include "render/volume/particles.h"

#include "render/shader.h"

enum { MOST_SKIP = 170 }; /* OpenGL may refuse a stride above 2,048 bytes */

/* All the points together give the same light whatever their count, until one alone would glare.
 * A brighter point is a wider one. */
static void set_light(const WispView *look, const int size[3], int64_t count) {
    const double area = pow(fmin(size[0], size[1]), 2);
    const double light = 1.5 * area * fmin(0.05 / (double)count, 3e-6);
    const double width = fmin(ceil(sqrt(light / 1.5)), 32);
    const double gain = look->particles.brightness * look->exposure * light / (width * width);
    uniform_color("near", look->particles.near, gain);
    uniform_color("far", look->particles.far, gain);
    glPointSize((float)width);
}

bool points_splat(Points *p, const Subject *s, const WispView *look, const Camera *camera,
                  const int size[3], int64_t most, WispError *error) {
    if (!shader_use(&p->splat_program, "particle", "", "particle_splat", error))
        return false;
    const int skip = (int)fmin(ceil((double)s->offer.particles / (double)most), MOST_SKIP);
    const int64_t count = (s->offer.particles + skip - 1) / skip;
    mat3 to_screen;
    glm_mat3_inv((vec3 *)camera->rays, to_screen);
    uniform_vector("eye", camera->eye);
    uniform_matrix("to_screen", to_screen[0]);
    uniform_number("focus", (double)camera->focus);
    uniform_number("cell", 1 / (double)longest_cells(&s->offer.grid));
    uniform_int("depths", UNIT_DEPTHS);
    set_light(look, size, count);
    texture_use(&p->sparks, UNIT_SPARKS, GL_RGBA32F, size);
    texture_target(&p->sparks, &p->framebuffer);
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    glBindBuffer(GL_ARRAY_BUFFER, s->positions);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, skip * (int)sizeof(float[3]), NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    glDisable(GL_BLEND);
    glDisableVertexAttribArray(0);
    return true;
}

bool points_glow(Points *p, WispError *error) {
    if (!shader_use(&p->glow_program, "fullscreen", "", "particle_blur", error))
        return false;
    uniform_int("sparks", UNIT_SPARKS);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    shader_fill();
    glDisable(GL_BLEND);
    return true;
}

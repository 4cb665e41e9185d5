#include "render/volume/particles.h"

#include "render/shader.h"

enum { MAX_SKIP = 170 }; /* OpenGL may refuse a stride above 2,048 bytes */

/* The total light does not depend on the number of particles, up to a cap on each one's brightness.
 * Brighter particles are drawn larger. */
static void set_light(const WispView *view, const int size[3], int64_t count) {
    const double area = pow(fmin(size[0], size[1]), 2);
    const double light = 1.5 * area * fmin(0.05 / (double)count, 3e-6);
    const double width = fmin(ceil(sqrt(light / 1.5)), 32);
    const double gain = view->particles.brightness * view->exposure * light / (width * width);
    uniform_color("near", view->particles.near, gain);
    uniform_color("far", view->particles.far, gain);
    glPointSize((float)width);
}

bool particle_renderer_splat(ParticleRenderer *p, const VolumeTextures *s, const WispView *view,
                             const Camera *camera, const int size[3], int64_t most,
                             WispError *error) {
    if (!shader_use(&p->program, "particle", "", "particle_splat", error))
        return false;
    const int skip = (int)fmin(ceil((double)s->contents.particles / (double)most), MAX_SKIP);
    const int64_t count = (s->contents.particles + skip - 1) / skip;
    mat3 to_screen;
    glm_mat3_inv((vec3 *)camera->rays, to_screen);
    uniform_vector("eye", camera->eye);
    uniform_matrix("to_screen", to_screen[0]);
    uniform_number("focus", (double)camera->focus);
    uniform_number("cell", s->contents.particle_cell / (double)longest_cells(&s->contents.grid));
    uniform_int("depths", UNIT_DEPTHS);
    set_light(view, size, count);
    texture_bind(&p->splats, UNIT_ANY, GL_RGBA32F, size);
    texture_set_as_target(&p->splats, &p->framebuffer);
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

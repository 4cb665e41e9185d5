#include "render/shader.h"

#include "base/embedded.h"
#include "base/text.h"
#include "render/volume/colormap.h"

extern const EmbeddedFile shader_sources[];

static void attach(GLuint program, GLenum stage, const char *prelude, const char *names,
                   WispError *error) {
    const char *parts[16] = {"#version 330 core\n", prelude};
    int count = 2;
    char list[256];
    text_format(list, sizeof list, "%s", names);
    for (char *rest = list; rest && count < COUNT_OF(parts);)
        parts[count++] = embedded_text(shader_sources, strsep(&rest, " "));
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, parts, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1024] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        error_set(error, WISP_UNAVAILABLE, "OpenGL does not compile '%s': %s", names, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint build(const char *vertex, const char *prelude, const char *fragment,
                    WispError *error) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, prelude, vertex, error);
    attach(program, GL_FRAGMENT_SHADER, prelude, fragment, error);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    error_set(error, WISP_UNAVAILABLE, "OpenGL does not link '%s': %s", fragment, log);
    glDeleteProgram(program);
    return 0;
}

bool shader_use(GLuint *program, const char *vertex, const char *prelude, const char *fragment,
                WispError *error) {
    if (!*program)
        *program = build(vertex, prelude, fragment, error);
    glUseProgram(*program);
    return *program != 0;
}

static GLint location_of(const char *name) {
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

void uniform_int(const char *name, int value) {
    glUniform1i(location_of(name), value);
}

void uniform_number(const char *name, double value) {
    const double most = 1e30;
    glUniform1f(location_of(name), (float)(value > most ? most : value < -most ? -most : value));
}

void uniform_vector(const char *name, const float value[3]) {
    glUniform3fv(location_of(name), 1, value);
}

void uniform_pair(const char *name, double x, double y) {
    glUniform2f(location_of(name), (float)x, (float)y);
}

void uniform_array(const char *name, int components, int count, const float *values) {
    (components == 3 ? glUniform3fv : glUniform4fv)(location_of(name), count, values);
}

void uniform_matrix(const char *name, const float *columns) {
    glUniformMatrix3fv(location_of(name), 1, GL_FALSE, columns);
}

void uniform_color(const char *name, const double color[3], double gain) {
    float light[3];
    for (int n = 0; n < 3; n++)
        light[n] = (float)gain * srgb_to_linear(color[n]);
    uniform_vector(name, light);
}

void shader_draw_fullscreen(void) {
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void shader_fill(const Texture *t, GLuint *framebuffer) {
    texture_set_as_target(t, framebuffer);
    if (!t->size[2])
        shader_draw_fullscreen();
    for (int k = 0; k < t->size[2]; k++) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, t->name, 0, k);
        uniform_number("layer", (k + 0.5) / t->size[2]);
        shader_draw_fullscreen();
    }
}

#include "render/shader.h"

#include "base/embedded.h"

extern const EmbeddedFile shader_sources[]; /* the files of render/shaders/ */

static void attach(GLuint program, GLenum stage, const char *prelude, const char *name,
                   WispError *error) {
    const char *parts[] = {"#version 330 core\n", prelude, embedded_text(shader_sources, name)};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1024] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        error_set(error, WISP_UNAVAILABLE, "OpenGL does not compile %s.glsl: %s", name, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint build(const char *vertex, const char *prelude, const char *name, WispError *error) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "", vertex, error);
    attach(program, GL_FRAGMENT_SHADER, prelude, name, error);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    error_set(error, WISP_UNAVAILABLE, "OpenGL does not link %s.glsl: %s", name, log);
    glDeleteProgram(program);
    return 0;
}

GLuint shader_program(const char *name, WispError *error) {
    return build("fullscreen", embedded_text(shader_sources, "medium"), name, error);
}

GLuint shader_pair(const char *vertex, const char *fragment, WispError *error) {
    return build(vertex, "", fragment, error);
}

#include "render/context.h"

#include <string.h>

bool context_is_software(void) {
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") ||
           strstr(renderer, "SwiftShader");
}

bool context_check(const char *doing, WispError *error) {
    const GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return error_set(error, WISP_BAD_INPUT,
                         "OpenGL has too little memory to %s; lower the resolution, the count of "
                         "particles or the picture's size",
                         doing);
    return code == GL_NO_ERROR ||
           error_set(error, WISP_FAILED, "OpenGL failed to %s (error 0x%x)", doing, code);
}

void texture_bind(Texture *t, int unit, GLenum format, const int size[3]) {
    const GLenum kind = size[2] ? GL_TEXTURE_3D : GL_TEXTURE_2D;
    if (!t->name)
        glGenTextures(1, &t->name);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, t->name);
    if (memcmp(t->size, size, sizeof t->size) == 0)
        return;
    memcpy(t->size, size, sizeof t->size);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    if (size[2])
        glTexImage3D(kind, 0, (GLint)format, size[0], size[1], size[2], 0, GL_RED, GL_FLOAT, NULL);
    else
        glTexImage2D(kind, 0, (GLint)format, size[0], size[1], 0, GL_RED, GL_FLOAT, NULL);
}

void texture_set_as_target(const Texture *t, GLuint *framebuffer) {
    if (!*framebuffer)
        glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    if (t->size[2])
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, t->name, 0, 0);
    else
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, t->name, 0);
    glViewport(0, 0, t->size[0], t->size[1]);
}

unsigned context_new_buffer(size_t bytes) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_COPY);
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
    return buffer;
}

void context_free_buffer(unsigned buffer) {
    glDeleteBuffers(1, &buffer);
}

void context_finish(void) {
    glFinish();
}

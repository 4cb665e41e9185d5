/* Stubs for an engine without OpenGL interop, whose pictures are copied through the host. */
#include "engine/gl.h"

static bool refuse(WispError *error) {
    return error_set(error, WISP_UNAVAILABLE, "this engine does not write into OpenGL's buffers");
}

bool gl_buffer_offered(void) {
    return false;
}

WispGlBuffer *gl_buffer_share(Engine *e, unsigned name, WispError *error) {
    (void)e, (void)name;
    refuse(error);
    return NULL;
}

void gl_buffer_release(Engine *e, WispGlBuffer *buffer) {
    (void)e, (void)buffer;
}

bool gl_buffer_map(Engine *e, WispGlBuffer *buffer, Array *bytes, WispError *error) {
    (void)e, (void)buffer, (void)bytes;
    return refuse(error);
}

void gl_buffer_unmap(Engine *e, WispGlBuffer *buffer) {
    (void)e, (void)buffer;
}

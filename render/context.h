/* Small things asked of the current OpenGL 3.3 context. It owns every object that is made in it. */
#ifndef WISP_RENDER_CONTEXT_H
#define WISP_RENDER_CONTEXT_H

#include <epoxy/gl.h>

#include "base/error.h"

/* Each texture keeps a unit of its own. The first ones are a shot's parts. */
enum {
    UNIT_SHADOWS = 7,
    UNIT_SWEEP,
    UNIT_COLORMAP,
    UNIT_DEPTHS,
    UNIT_SPLATS,
    UNIT_GLYPHS,
    UNIT_ANY
};

/* Whether it draws on the cores that the simulation needs. */
bool context_is_software(void);

/* Fails if any call since the last check has. */
bool context_check(const char *doing, WispError *error);

/* Start it as {0}. A third size of 0 makes it 2D. */
typedef struct {
    GLuint name;
    int size[3];
} Texture;

/* Binds it to the unit, linear and clamped. It loses its contents only if the size is new. */
void texture_bind(Texture *t, int unit, GLenum format, const int size[3]);

/* Makes a 2D texture the one target, with a framebuffer that is made at the first call. */
void texture_set_as_target(const Texture *t, GLuint *framebuffer);

/* A buffer for an engine to write into. */
unsigned context_new_buffer(size_t bytes);
void context_free_buffer(unsigned buffer);

/* Waits for all that was asked, which another context may then see. */
void context_finish(void);

#endif

/* Helpers for the current OpenGL 3.3 context. Objects made in it are freed with the context. */
#ifndef WISP_RENDER_CONTEXT_H
#define WISP_RENDER_CONTEXT_H

#include <epoxy/gl.h>

#include "base/error.h"

/* Each texture has its own texture unit. Those below UNIT_SHADOWS hold a snapshot's parts. */
enum {
    UNIT_SHADOWS = 12,
    UNIT_SWEEP,
    UNIT_SPLINE,
    UNIT_COARSE,
    UNIT_GATHERED,
    UNIT_FLOOR,
    UNIT_NOISE,
    UNIT_COLORMAP,
    UNIT_LAYERS, /* the film's three */
    UNIT_DEPTHS = UNIT_LAYERS + 3,
    UNIT_BLURRED,
    UNIT_GLYPHS,
    UNIT_ANY
};

/* Whether OpenGL runs in software, and so competes with the simulation for cores. */
bool context_is_software(void);

/* Fails if OpenGL has recorded an error since the last check. */
bool context_check(const char *doing, WispError *error);

/* Initialise it to {0}. A third size of 0 makes it 2D. */
typedef struct {
    GLuint name;
    int size[3];
} Texture;

/* Binds a texture to a unit, with linear filtering and clamped edges. It is reallocated only if the
 * size changes. */
void texture_bind(Texture *t, int unit, GLenum format, const int size[3]);

/* Renders into a 2D texture, or the first layer of a 3D one, from now on. The framebuffer is
 * created on the first call. */
void texture_set_as_target(const Texture *t, GLuint *framebuffer);

/* Creates a buffer for an engine to write into. */
unsigned context_new_buffer(size_t bytes);
void context_free_buffer(unsigned buffer);

/* Waits for all commands so far, so that another context sees their results. */
void context_finish(void);

#endif

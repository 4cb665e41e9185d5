/* The renderer's full-screen programs. Each is compiled for what a picture has, and then kept. */
#ifndef WISP_RENDER_VOLUME_PROGRAMS_H
#define WISP_RENDER_VOLUME_PROGRAMS_H

#include "base/view.h"
#include "render/shader.h"

/* A variant is a mask of the view's layers and of these bits. Shaders get each as a macro. */
enum {
    WITH_HEAT = 1 << 6,
    WITH_FLAME = 1 << 7,
    WITH_DYES = 1 << 8,
    WITH_EMISSION = 1 << 9,
    WITH_BLUR = 1 << 10,
    IS_2D = 1 << 11,
    IS_FINE = 1 << 12,  /* better than a draft */
    IS_DIRECT = 1 << 13 /* the rays give the finished picture, with no layers between */
};

enum { CASTERS = WISP_LAYER_SMOKE | WISP_LAYER_OBSTACLES }; /* of shadows */

/* Initialise it to {0}. */
typedef struct {
    struct Program {
        const char *shaders;
        int variant;
        GLuint name;
    } kept[64];
    int next;
} Programs;

/* Makes a variant of a program current. `shaders` is a literal, as for shader_use. */
bool programs_use(Programs *p, const char *shaders, int variant, WispError *error);

#endif

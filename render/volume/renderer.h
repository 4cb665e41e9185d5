/* From a shot and a look to a picture, in the current OpenGL 3.3 context. */
#ifndef WISP_RENDER_VOLUME_RENDERER_H
#define WISP_RENDER_VOLUME_RENDERER_H

#include "render/volume/colormap.h"
#include "render/volume/particles.h"
#include "render/volume/shadows.h"

enum { RENDERER_VARIANTS = 1 << 9 };

/* Start it as {0}. */
typedef struct {
    VolumeTextures textures;
    Shadows shadows;
    ParticleRenderer particles;
    Legend legend;  /* of the last slice */
    int layers;     /* of the last picture */
    int shadow_key; /* what the shadows were cast for; 0 once they are stale */
    double seconds; /* that the last picture's rays and points took */
    GLuint programs[RENDERER_VARIANTS], vertex_array, framebuffer;
    Texture picture, depths, colors;
} Renderer;

typedef struct {
    GLuint framebuffer;
    int width, height;
    float scale; /* rays along a pixel; at most 1 */
    bool draft;  /* longer strides, coarser shadows and fewer points */
} Canvas;

/* A look's light and smoke may change only together with a shot. */
bool renderer_load(Renderer *r, const Snapshot *snapshot, const WispView *view, WispError *error);

/* Leaves the canvas as the target. */
bool renderer_draw(Renderer *r, const WispView *view, Canvas canvas, WispError *error);

#endif

/* The volume renderer: draws a snapshot with a view, in the current OpenGL 3.3 context. */
#ifndef WISP_RENDER_VOLUME_RENDERER_H
#define WISP_RENDER_VOLUME_RENDERER_H

#include "render/volume/colormap.h"
#include "render/volume/particles.h"
#include "render/volume/shadows.h"

enum { RENDERER_VARIANTS = 1 << 11 };

/* Initialise it to {0}. */
typedef struct {
    VolumeTextures textures;
    Shadows shadows;
    ParticleRenderer particles;
    Legend legend;  /* of the last slice */
    int layers;     /* of the last picture */
    int shadow_key; /* the variant bits that the shadows were cast for; 0 if they are stale */
    double seconds; /* the time of the last picture's rays and particles */
    GLuint programs[RENDERER_VARIANTS], vertex_array, framebuffer;
    Texture picture, depths, colors;
} Renderer;

typedef struct {
    GLuint framebuffer;
    int width, height;
    float scale; /* the resolution scale; at most 1 */
    bool draft;  /* longer ray steps, coarser shadows and fewer particles */
} Canvas;

/* Uploads a snapshot. The view's light and smoke settings may change only with a new snapshot. */
bool renderer_load(Renderer *r, const Snapshot *snapshot, const WispView *view, WispError *error);

/* Draws the last snapshot, and leaves the canvas bound as the target. */
bool renderer_draw(Renderer *r, const WispView *view, Canvas canvas, WispError *error);

#endif

/* The volume renderer: draws a snapshot with a view, in the current OpenGL 3.3 context. */
#ifndef WISP_RENDER_VOLUME_RENDERER_H
#define WISP_RENDER_VOLUME_RENDERER_H

#include "render/volume/colormap.h"
#include "render/volume/film.h"
#include "render/volume/gathered_light.h"
#include "render/volume/particles.h"
#include "render/volume/shadows.h"

/* Initialise it to {0}. */
typedef struct {
    Programs programs;
    VolumeTextures textures;
    Shadows shadows;
    GatheredLight light;
    ParticleRenderer particles;
    Film film;
    Legend legend;  /* of the last slice */
    int layers;     /* of the last picture */
    int light_key;  /* what the light was computed for; 0 if it is stale */
    double seconds; /* the time of the last picture's rays, particles and developing */
    GLuint vertex_array;
    Texture colors;
} Renderer;

typedef struct {
    GLuint framebuffer;
    int width, height;
    float scale; /* the resolution scale; at most 1 */
    WispQuality quality;
    bool is_live; /* one ray a pixel, whatever the quality */
    PixelFormat format;
} Canvas;

/* Uploads a snapshot. The view's light and smoke settings may change only with a new snapshot. */
bool renderer_load(Renderer *r, const Snapshot *snapshot, const WispView *view, WispError *error);

/* Draws the last snapshot, and leaves the canvas bound as the target. Linear pixels stay in
 * the film's layers instead. */
bool renderer_draw(Renderer *r, const WispView *view, Canvas canvas, WispError *error);

#endif

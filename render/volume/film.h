/* The film: layers of light that the rays add to, and the picture that is developed from them. The
 * layers are those of shaders/tone.glsl. */
#ifndef WISP_RENDER_VOLUME_FILM_H
#define WISP_RENDER_VOLUME_FILM_H

#include "render/pixels.h"
#include "render/volume/programs.h"

enum { FILM_SCATTERED, FILM_EMITTED, FILM_BEHIND, FILM_DEPTHS, FILM_LAYERS };
enum { FILM_HALOS = 12 };

/* Initialise it to {0}. */
typedef struct {
    Texture layers[FILM_LAYERS], halos[FILM_HALOS], picture, noise;
    GLuint layers_framebuffer, framebuffer;
} Film;

/* Sets the uniforms of shaders/tone.glsl and noise.glsl. */
void film_set_uniforms(Film *f, const WispView *view, bool is_transparent);

/* Each sets the target: the layers, or the finished picture. The depths hide particles. */
void film_target_layers(Film *f, const int size[3], bool with_depths);
void film_target_picture(Film *f, const int size[3]);

/* Blurs a texture of light a little, and adds it to the emitted layer. */
bool film_add_emission(Film *f, Programs *programs, Texture *light, WispError *error);

/* Makes the picture from the layers, and leaves it as the target. */
bool film_develop(Film *f, Programs *programs, const WispView *view, double bloom,
                  bool is_transparent, WispError *error);

/* Reads the layers. `unit` is the renderer's unit of length, in metres. */
bool film_read_linear(Film *f, double unit, LinearPixel *pixels, WispError *error);

#endif

#include "render/volume/film.h"

#include <math.h>
#include <stdlib.h>

#include "render/volume/blue_noise.h"

static const char BLUR[] = "blur";
static const float LARGEST_HALF = 65504; /* an infinity would spread through any blur */

void film_set_uniforms(Film *f, const WispView *view, bool is_transparent) {
    blue_noise_bind(&f->noise);
    uniform_int("blue_noise", UNIT_NOISE);
    uniform_number("exposure", view->exposure);
    uniform_int("is_film", view->tone == WISP_TONE_FILM);
    uniform_int("is_transparent", is_transparent);
}

void film_target_layers(Film *f, const int size[3], bool with_depths) {
    const int count = FILM_DEPTHS + with_depths;
    GLenum buffers[FILM_LAYERS];
    for (int n = 0; n < count; n++)
        texture_bind(&f->layers[n], UNIT_LAYERS + n, GL_RGBA32F, size);
    texture_set_as_target(f->layers, &f->layers_framebuffer);
    for (int n = 0; n < FILM_LAYERS; n++)
        glFramebufferTexture2D(GL_FRAMEBUFFER, buffers[n] = GL_COLOR_ATTACHMENT0 + n, GL_TEXTURE_2D,
                               n < count ? f->layers[n].name : 0, 0);
    glDrawBuffers(count, buffers);
}

void film_target_picture(Film *f, const int size[3]) {
    texture_bind(&f->picture, UNIT_ANY, GL_RGBA8, size);
    texture_set_as_target(&f->picture, &f->framebuffer);
}

static void blur(Film *f, Texture *from, const Texture *to, double reach) {
    texture_bind(from, UNIT_BLURRED, GL_RGBA32F, from->size);
    uniform_int("picture", UNIT_BLURRED);
    uniform_number("reach", reach);
    shader_fill(to, &f->framebuffer);
}

bool film_add_emission(Film *f, Programs *programs, Texture *light, WispError *error) {
    if (!programs_use(programs, BLUR, 0, error))
        return false;
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    blur(f, light, &f->layers[FILM_EMITTED], 0.5);
    glDisable(GL_BLEND);
    return true;
}

/* Halves the emitted layer until it is a few texels, and sums the levels on the way back up. Each
 * octave of distance gets the same light, as in a lens, whose glare falls as 1/r². The first level
 * has about 100 rows or more, so the halo is alike at any size. */
static void make_halo(Film *f) {
    Texture *level = &f->layers[FILM_EMITTED];
    int count = 0, finest = 0;
    do {
        const int size[3] = {(level->size[0] + 1) / 2, (level->size[1] + 1) / 2};
        texture_bind(&f->halos[count], UNIT_ANY, GL_RGBA32F, size);
        blur(f, level, &f->halos[count], 0.8);
        finest = fmin(size[0], size[1]) >= 100 ? count : finest;
        level = &f->halos[count++];
    } while (count < FILM_HALOS && fmin(level->size[0], level->size[1]) > 10);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE_MINUS_CONSTANT_ALPHA, GL_CONSTANT_ALPHA);
    for (int n = count - 2; n >= finest; n--) {
        glBlendColor(0, 0, 0, 1 / (float)(count - n));
        blur(f, &f->halos[n + 1], &f->halos[n], 0.6);
    }
    glDisable(GL_BLEND);
    texture_bind(&f->halos[finest], UNIT_BLURRED, GL_RGBA32F, f->halos[finest].size);
}

bool film_develop(Film *f, Programs *programs, const WispView *view, double bloom,
                  bool is_transparent, WispError *error) {
    if (bloom > 0 && programs_use(programs, BLUR, 0, error))
        make_halo(f);
    if (!programs_use(programs, "noise tone develop", 0, error))
        return false;
    film_set_uniforms(f, view, is_transparent);
    uniform_int("scattered_layer", UNIT_LAYERS + FILM_SCATTERED);
    uniform_int("emitted_layer", UNIT_LAYERS + FILM_EMITTED);
    uniform_int("behind_layer", UNIT_LAYERS + FILM_BEHIND);
    uniform_int("halo", UNIT_BLURRED);
    uniform_number("bloom", bloom);
    film_target_picture(f, f->layers->size);
    shader_draw_fullscreen();
    return true;
}

static LinearPixel combine(const float scattered[4], const float emitted[4], const float behind[4],
                           double unit) {
    const float clear = 1 - scattered[3], alpha = scattered[3] + clear * behind[3];
    const float weight = alpha + emitted[0];
    LinearPixel p = {.alpha = alpha,
                     .depth = weight > 1e-4f ? (float)unit * emitted[3] / weight : PIXEL_FAR};
    for (int c = 0; c < 3; c++) {
        p.color[c] = fminf(scattered[c] + emitted[c] + clear * behind[c], LARGEST_HALF);
        p.emission[c] = fminf(emitted[c], LARGEST_HALF);
    }
    return p;
}

bool film_read_linear(Film *f, double unit, LinearPixel *pixels, WispError *error) {
    const int width = f->layers->size[0], height = f->layers->size[1];
    float(*row)[4] = error_calloc(error, FILM_DEPTHS * (int64_t)width, sizeof *row);
    if (!row)
        return false;
    float(*const layers[])[4] = {row, row + width, row + 2 * (size_t)width};
    glBindFramebuffer(GL_READ_FRAMEBUFFER, f->layers_framebuffer);
    for (int y = height - 1; y >= 0; y--) {
        for (int n = 0; n < FILM_DEPTHS; n++) {
            glReadBuffer(GL_COLOR_ATTACHMENT0 + n);
            glReadPixels(0, y, width, 1, GL_RGBA, GL_FLOAT, layers[n]);
        }
        for (int x = 0; x < width; x++)
            *pixels++ = combine(layers[FILM_SCATTERED][x], layers[FILM_EMITTED][x],
                                layers[FILM_BEHIND][x], unit);
    }
    free(row);
    return true;
}

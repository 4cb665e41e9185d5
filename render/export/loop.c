#include "render/export/loop.h"

#include <math.h>
#include <string.h>

#include "base/system.h"
#include "base/text.h"
#include "render/volume/colormap.h"

static size_t picture_bytes(const Loop *loop) {
    return (size_t)loop->pixels * pixel_bytes(loop->format);
}

bool loop_open(Loop *loop, WispError *error) {
    const double bytes = (double)loop->overlap * (double)picture_bytes(loop);
    if (bytes > (double)host_free_bytes())
        return error_set(error, WISP_BAD_INPUT,
                         "this loop needs %s of memory; take fewer frames or a smaller size",
                         text_of_bytes(bytes).text);
    return !loop->overlap ||
           (loop->held = error_calloc(error, loop->overlap, (int64_t)picture_bytes(loop)));
}

static float mix(float from, float to, float share) {
    return from + share * (to - from);
}

static void fade_linear(LinearPixel *p, const LinearPixel *to, float share) {
    if ((1 - share) * (p->alpha + p->emission[0]) < share * (to->alpha + to->emission[0]))
        p->depth = to->depth;
    p->alpha = mix(p->alpha, to->alpha, share);
    for (int c = 0; c < 3; c++) {
        p->color[c] = mix(p->color[c], to->color[c], share);
        p->emission[c] = mix(p->emission[c], to->emission[c], share);
    }
}

/* In linear light, with each colour weighted by its alpha. */
static void fade_bytes(unsigned char *p, const unsigned char *to, bool has_alpha, float share) {
    if (has_alpha) {
        const float alpha = mix(p[3], to[3], share);
        share = alpha > 0 ? share * (float)to[3] / alpha : 0;
        p[3] = (unsigned char)lroundf(alpha);
    }
    for (int c = 0; c < 3; c++)
        if (p[c] != to[c]) {
            const float light =
                mix(srgb_to_linear(p[c] / 255.0), srgb_to_linear(to[c] / 255.0), share);
            p[c] = (unsigned char)lroundf(255 * linear_to_srgb((double)light));
        }
}

bool loop_take(Loop *loop, void *picture) {
    const size_t bytes = picture_bytes(loop);
    const int64_t index = loop->taken++, fading = index - (loop->total - loop->overlap);
    if (index < loop->overlap)
        memcpy(loop->held + (size_t)index * bytes, picture, bytes);
    const float share = (float)(fading + 1) / (float)(loop->overlap + 1);
    for (size_t at = 0; fading >= 0 && at < bytes; at += pixel_bytes(loop->format)) {
        void *pixel = (char *)picture + at;
        const void *first = loop->held + (size_t)fading * bytes + at;
        if (loop->format == PIXELS_LINEAR)
            fade_linear(pixel, first, share);
        else
            fade_bytes(pixel, first, loop->format == PIXELS_RGBA, share);
    }
    return index >= loop->overlap;
}

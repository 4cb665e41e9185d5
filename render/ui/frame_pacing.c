#include "render/ui/frame_pacing.h"

#include <math.h>

static const double SOFTWARE_SECONDS = 0.055, HARDWARE_SECONDS = 0.012; /* for a picture */

/* Beyond this many, software spends some of its time on the rate instead. */
static const double ENOUGH_RAYS = 1e5;

/* Below FEW_RAYS a picture is a blur, which is accepted only to stay well above ten frames a
 * second. */
static const double FEW_RAYS = 2e4, FEWEST_RAYS = 1e4, SLOWEST_SECONDS = 0.075;

FramePacing frame_pacing_start(bool software) {
    return (FramePacing){software, software ? 1e5 : 2e6, 0};
}

float frame_pacing_scale(const FramePacing *e, int width, int height, bool still) {
    return (float)fmin(sqrt((still ? 8 : 1) * e->rays / width / height), 1);
}

/* The budget changes in small steps, because compiling a shader or a busy moment distorts one
 * timing. Near its target it does not change, or the picture's grain would crawl. */
void frame_pacing_update(FramePacing *e, double rays, double seconds, double ray_seconds) {
    const double sharpness = fmin(fmax((e->rays - ENOUGH_RAYS) / (2 * ENOUGH_RAYS), 0), 1);
    const double budget = e->software ? SOFTWARE_SECONDS * (1 - sharpness / 2) : HARDWARE_SECONDS;
    const double for_rays = fmax(budget - (seconds - ray_seconds), budget / 4);
    const double change = rays * for_rays / fmax(ray_seconds, 1e-5) / e->rays;
    const double least = seconds > SLOWEST_SECONDS ? FEWEST_RAYS : fmin(e->rays, FEW_RAYS);
    if (change < 0.88 || change > 1.15)
        e->rays = fmax(e->rays * fmin(fmax(sqrt(change), 0.7), 1.15), least);
    e->seconds = fmin(seconds, 4 * budget);
}

double frame_pacing_interval(const FramePacing *e, bool favours_simulation) {
    if (!e->software)
        return 1.0 / 120; /* or the screen's own rate */
    if (favours_simulation)
        return fmax(1.0 / 30, e->seconds / 0.12);
    return fmax(1.0 / 30, fmin(e->seconds / 0.8, SLOWEST_SECONDS));
}

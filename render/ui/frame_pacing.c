#include "render/ui/frame_pacing.h"

#include <math.h>

static const double SOFTWARE_SECONDS = 0.055, HARDWARE_SECONDS = 0.012; /* for a picture */

/* Below FEW_RAYS a picture is a blur, which is worth it only to stay well above ten a second. */
static const double FEW_RAYS = 2e4, FEWEST_RAYS = 1e4, SLOWEST_SECONDS = 0.075;

Effort effort_start(bool software) {
    return (Effort){software, software ? 1e5 : 2e6, 0};
}

float effort_scale(const Effort *e, int width, int height, bool still) {
    return (float)fmin(sqrt((still ? 8 : 1) * e->rays / width / height), 1);
}

/* It moves by small steps, since compiling a shader or a busy moment tells nothing; and not at all
 * when it is near, or the grain would crawl. */
void effort_learn(Effort *e, double rays, double seconds, double ray_seconds) {
    const double budget = e->software ? SOFTWARE_SECONDS : HARDWARE_SECONDS;
    const double for_rays = fmax(budget - (seconds - ray_seconds), budget / 4);
    const double change = rays * for_rays / fmax(ray_seconds, 1e-5) / e->rays;
    const double least = seconds > SLOWEST_SECONDS ? FEWEST_RAYS : fmin(e->rays, FEW_RAYS);
    if (change < 0.88 || change > 1.15)
        e->rays = fmax(e->rays * fmin(fmax(sqrt(change), 0.7), 1.15), least);
    e->seconds = fmin(seconds, 4 * budget);
}

double effort_interval(const Effort *e, bool yields) {
    if (!e->software)
        return 1.0 / 120; /* or the screen's own rate */
    if (yields)
        return fmax(1.0 / 30, e->seconds / 0.12);
    return fmax(1.0 / 30, fmin(e->seconds / 0.8, SLOWEST_SECONDS));
}

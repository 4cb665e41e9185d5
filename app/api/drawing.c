/* The calls of wisp.h that make a picture in memory. */
#include <stdlib.h>

#include "app/api/arguments.h"
#include "app/api/loader.h"
#include "app/api/objects.h"
#include "app/picture/contents.h"
#include "render/volume/colormap.h"

static bool read_part(WispSimulation *simulation, const WispView *view, Snapshot *snapshot, int n,
                      WispError *error) {
    SnapshotPart *part = &snapshot->part[n];
    part->floats.bytes = contents_bytes(&snapshot->contents, n);
    if (!(part->floats.host = error_calloc(error, (int64_t)part->floats.bytes, 1)))
        return false;
    if (n != SNAPSHOT_SDF)
        return wisp_channel_read(simulation, channel_of_part(view, n), part->floats, &part->span,
                                 error);
    WispScenery *scenery =
        wisp_scenery_create(simulation->engine, wisp_simulation_scene(simulation),
                            snapshot->contents.fineness * snapshot->contents.detail, error);
    wisp_scenery_follow(scenery, simulation);
    const bool ok = scenery && wisp_scenery_read(scenery, snapshot->time, part->floats, error);
    wisp_scenery_destroy(scenery);
    return ok;
}

bool wisp_simulation_draw(WispSimulation *simulation, const WispView *view, int width, int height,
                          unsigned char *rgb, WispNotes *notes, WispError *error) {
    if (!NOT_NULL(simulation, error) || !NOT_NULL(rgb, error) ||
        !check_one_rank(__func__, simulation->engine->communicator, error))
        return false;
    if (width < 1 || height < 1)
        return error_set(error, WISP_BAD_INPUT, "there is no picture of %d×%d", width, height);
    const PictureModule *module = loader_open_picture(error);
    if (!module)
        return false;
    const WispSceneInfo *info = &wisp_simulation_scene(simulation)->info;
    const WispProgress progress = wisp_simulation_progress(simulation);
    Snapshot snapshot = {contents_of_scene(info, NULL, false), .frame = progress.frame,
                         .time = progress.time};
    snapshot.contents.generation = 1;
    const WispView own = wisp_scene_view(wisp_simulation_scene(simulation), progress.time);
    const WispView resolved =
        module->resolve(view ? view : &own, &snapshot.contents, notes ? notes : &(WispNotes){""});
    snapshot.parts = module->parts(&resolved, &snapshot.contents) & snapshot.contents.parts;
    bool ok = true;
    for (int n = 0; ok && n < SNAPSHOT_PARTS; n++)
        ok = !has_part(snapshot.parts, n) || read_part(simulation, &resolved, &snapshot, n, error);
    ok = ok && module->draw(&snapshot, &resolved, width, height, rgb, error);
    for (int n = 0; n < SNAPSHOT_PARTS; n++)
        free(snapshot.part[n].floats.host);
    return ok;
}

/* Values of both signs get a range that is centred on zero. */
static void complete_scale(WispColorScale *scale, const double *values, size_t count) {
    double low = (double)INFINITY, high = -(double)INFINITY;
    for (const double *v = values; v < values + count; v++)
        if (isfinite(*v))
            low = fmin(low, *v), high = fmax(high, *v);
    if (low > high)
        low = high = 0;
    const double peak = fmax(-low, high);
    if (isnan(scale->low) && isnan(scale->high) && low < -0.1 * peak && high > 0.1 * peak)
        low = -peak, high = peak;
    scale->low = isnan(scale->low) ? fmin(low, scale->high) : scale->low;
    scale->high = isnan(scale->high) ? fmax(high, scale->low) : scale->high;
    if (scale->colors < 0)
        scale->colors =
            scale->low < 0 && scale->low == -scale->high ? WISP_COLORS_SIGNED : WISP_COLORS_EMBER;
}

bool wisp_colorize(const double *values, size_t count, WispColorScale *scale, unsigned char *rgb,
                   WispError *error) {
    enum { SHADES = 1024, GREY = 128 };
    if (!NOT_NULL(values, error) || !NOT_NULL(scale, error) || !NOT_NULL(rgb, error))
        return false;
    if (scale->colors > WISP_COLORS_SIGNED || isinf(scale->low) || isinf(scale->high) ||
        scale->low > scale->high)
        return error_set(error, WISP_BAD_INPUT,
                         "a colour scale needs a known map, and finite ends that rise");
    complete_scale(scale, values, count);
    float shades[SHADES][3];
    for (int n = 0; n < SHADES; n++)
        colormap_sample((WispColors)scale->colors, n / (SHADES - 1.0), shades[n]);
    const double half_span = scale->high / 2 - scale->low / 2;
    for (size_t n = 0; n < count; n++) {
        const double place = (values[n] / 2 - scale->low / 2) / half_span;
        const float *shade = shades[lround((SHADES - 1) * fmin(fmax(place, 0), 1))];
        for (int c = 0; c < 3; c++)
            *rgb++ = isnan(values[n]) ? GREY : (unsigned char)lroundf(255 * shade[c]);
    }
    return true;
}

#include "app/cli/view/recorder.h"

#include <stdlib.h>

#include "render/volume/view_settings.h"

bool recorder_open(Recorder *r, int width, int height, PixelFormat format, WispError *error) {
    WispNotes notes = {""};
    if (!offscreen_open(&r->context, error) || !(r->compositor = compositor_open(&notes, error)) ||
        !compositor_check_size(width, height, error) ||
        !volume_textures_check_grid(&r->source.job->info->output_grid, volume_textures_max_cells(),
                                    error))
        return false;
    console_warnings(&notes);
    r->width = width;
    r->height = height;
    r->format = format;
    r->pixels = error_calloc(error, (int64_t)width * height, (int64_t)pixel_bytes(format));
    return r->pixels != NULL;
}

void recorder_close(Recorder *r) {
    source_free_snapshot(&r->source, &r->snapshot);
    source_close(&r->source);
    compositor_close(r->compositor);
    offscreen_close(&r->context);
    free(r->pixels);
}

bool recorder_seek(Recorder *r, int64_t index, WispError *error) {
    Job *job = r->source.job;
    r->source.record = index;
    if (r->source.frames)
        progress_update(&job->bar, index);
    while (job->simulation && wisp_simulation_progress(job->simulation).frame < index)
        if (!job_advance(job, error))
            return false;
    return !console_signal();
}

bool recorder_draw(Recorder *r, WispError *error) {
    Source *s = &r->source;
    if (!source_snapshot(s, &r->snapshot, view_settings_parts(&s->view, &s->contents), error))
        return false;
    WispView view = s->view;
    view.quality = s->is_draft ? WISP_QUALITY_DRAFT : view.quality;
    return renderer_load(&r->compositor->renderer, &r->snapshot, &view, error) &&
           compositor_capture(r->compositor, &view, r->width, r->height, r->format, r->pixels,
                              error);
}

bool recorder_add_picture(Recorder *r, Movie *movie, WispError *error) {
    const bool ok =
        recorder_draw(r, error) && movie_add(movie, r->snapshot.frame, r->pixels, error);
    r->pictures += ok;
    return ok;
}

#include "app/cli/view/source.h"

#include <stdlib.h>
#include <string.h>

#include "app/picture/contents.h"
#include "render/context.h"
#include "render/volume/view_settings.h"

bool source_open_frames(Source *s, const Options *options, const char *path, WispError *error) {
    *s->job = (Job){.options = options, .name = path};
    s->frames = wisp_frames_open(path, error);
    WispScene *scene =
        s->frames ? wisp_frames_scene(s->frames, options->settings, options->setting_count, error)
                  : NULL;
    if (!scene)
        return false;
    job_set_scene(s->job, scene);
    fputs(s->job->info->warnings, stderr);
    return true;
}

static void drop_scenery(Source *s) {
    wisp_scenery_destroy(s->scenery);
    wisp_scene_free(s->scenery_scene);
    s->scenery = NULL;
    s->scenery_scene = NULL;
}

void source_close(Source *s) {
    drop_scenery(s);
    wisp_frames_close(s->frames);
}

int64_t source_records(const Source *s) {
    return wisp_frames_info(s->frames)->records;
}

void source_update_scene(Source *s) {
    const WispSceneInfo *info = s->job->info;
    const WispFramesInfo *file = s->frames ? wisp_frames_info(s->frames) : NULL;
    WispNotes notes = {""};
    drop_scenery(s);
    const int generation = s->contents.generation + 1;
    s->contents = contents_of_scene(info, file, s->is_draft);
    s->contents.generation = generation;
    source_update_view(s, &notes);
    console_warnings(&notes);
}

void source_update_view(Source *s, WispNotes *notes) {
    WispView view = wisp_scene_view(job_scene(s->job), s->time);
    view.shutter = s->is_live ? 0 : view.shutter;
    s->view = view_settings_resolve(&view, &s->contents, notes);
    s->view_version++;
}

static void free_part(const Source *s, SnapshotPart *part) {
    if (part->floats.shared)
        wisp_gl_release(s->job->engine, part->floats.shared);
    if (part->buffer)
        context_free_buffer(part->buffer);
    free(part->floats.host);
    *part = (SnapshotPart){0};
}

void source_free_snapshot(const Source *s, Snapshot *snapshot) {
    for (int part = 0; part < SNAPSHOT_PARTS; part++)
        free_part(s, &snapshot->part[part]);
}

static bool share_part(Source *s, SnapshotPart *part, size_t bytes) {
    WispError refusal = {0};
    part->buffer = context_new_buffer(bytes);
    if (context_check("make a buffer", &refusal) &&
        (part->floats.shared = wisp_gl_share(s->job->engine, part->buffer, &refusal)))
        return true;
    console_note(s->job->options, "frames go to OpenGL by a copy: %s", refusal.message);
    free_part(s, part);
    s->uses_interop = false;
    return false;
}

static bool allocate_part(Source *s, SnapshotPart *part, size_t bytes, WispError *error) {
    if (part->floats.bytes == bytes)
        return true;
    free_part(s, part);
    if (!(s->uses_interop && share_part(s, part, bytes)) &&
        !(part->floats.host = error_calloc(error, (int64_t)bytes, 1)))
        return false;
    part->floats.bytes = bytes;
    return true;
}

static bool read_obstacles(Source *s, const Snapshot *snapshot, WispTarget to, WispError *error) {
    const Job *job = s->job;
    const char *yaml = job->info->yaml;
    if (job->tuned && !s->scenery && !s->scenery_scene &&
        !(s->scenery_scene = wisp_scene_parse(yaml, strlen(yaml), job->name, NULL, 0, error)))
        return false;
    if (!s->scenery &&
        !(s->scenery = wisp_scenery_create(job->engine, job->tuned ? s->scenery_scene : job->scene,
                                           s->contents.fineness * s->contents.detail, error)))
        return false;
    if (s->frames)
        wisp_frames_place(s->frames, snapshot->frame, s->scenery);
    else
        wisp_scenery_follow(s->scenery, job->simulation);
    return wisp_scenery_read(s->scenery, snapshot->time, to, error);
}

static bool read_part(Source *s, Snapshot *snapshot, int n, WispError *error) {
    SnapshotPart *part = &snapshot->part[n];
    if (n == SNAPSHOT_SDF)
        return read_obstacles(s, snapshot, part->floats, error);
    const WispChannel channel = channel_of_part(&s->view, n);
    WispSpan *span = n == WISP_SHOW_PARTICLES ? NULL : &part->span;
    return s->frames ? wisp_frames_channel(s->frames, s->record, channel, part->floats, span, error)
                     : wisp_channel_read(s->job->simulation, channel, part->floats, span, error);
}

static bool read_time(const Source *s, Snapshot *snapshot, WispError *error) {
    if (s->frames)
        return wisp_frames_when(s->frames, s->record, &snapshot->frame, &snapshot->time, error);
    const WispProgress progress = wisp_simulation_progress(s->job->simulation);
    snapshot->frame = progress.frame;
    snapshot->time = progress.time;
    return true;
}

bool source_snapshot(Source *s, Snapshot *snapshot, int parts, WispError *error) {
    const bool is_fixed =
        snapshot->contents.generation == s->contents.generation && !s->contents.obstacles_move;
    parts &= s->contents.parts;
    snapshot->parts &= is_fixed ? parts & 1 << SNAPSHOT_SDF : 0;
    snapshot->contents = s->contents;
    if (!read_time(s, snapshot, error))
        return false;
    s->time = snapshot->time;
    if (s->view.camera_moves)
        source_update_view(s, &(WispNotes){""});
    for (int n = 0; n < SNAPSHOT_PARTS; n++)
        if (has_part(parts & ~snapshot->parts, n) &&
            !(allocate_part(s, &snapshot->part[n], contents_bytes(&s->contents, n), error) &&
              read_part(s, snapshot, n, error)))
            return false;
    snapshot->parts = parts;
    return true;
}

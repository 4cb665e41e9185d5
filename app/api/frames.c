/* Reads a frame file for a viewer: the wisp_frames_* calls of wisp.h. */
#include "app/api/frames.h"

#include <stdlib.h>
#include <string.h>

#include "app/api/arguments.h"
#include "app/api/objects.h"
#include "base/text.h"
#include "io/file_kind.h"
#include "io/frames/layout.h"
#include "io/scene/referenced_files.h"
#include "io/scene/stored.h"

bool wisp_frames_recognise(const char *path) {
    return frames_has_extension(path) || frame_file_is_hdf5(path);
}

WispFrames *wisp_frames_open(const char *path, WispError *error) {
    WispFrames *frames = error_calloc(error, 1, sizeof *frames);
    if (!frames)
        return NULL;
    text_format(frames->path, sizeof frames->path, "%s", path);
    WispError cause = {0};
    FrameContents *c = &frames->file.contents;
    FrameReader *reader = frames->file.reader = frame_reader_open(path, c, &cause);
    file_kind_explain(path, ROLE_FRAMES, &cause, error);
    frames->info = (WispFramesInfo){.grid = c->grid,
                                    .records = c->records,
                                    .fields = (int)(c->fields & ((1 << WISP_FIELD_COUNT) - 1)),
                                    .named_fields = c->fields >> WISP_NAMED_SCALAR,
                                    .channels = frame_channels_available(c),
                                    .particles = c->particles,
                                    .yaml = reader ? frame_reader_scene(reader, error) : NULL};
    if (frames->info.yaml)
        return frames;
    wisp_frames_close(frames);
    return NULL;
}

const WispFramesInfo *wisp_frames_info(const WispFrames *frames) {
    return &frames->info;
}

void wisp_frames_close(WispFrames *frames) {
    if (!frames)
        return;
    series_reader_close(frames->series);
    frame_reader_close(frames->file.reader);
    free(frames->file.vectors);
    free(frames->file.positions);
    free((char *)frames->info.yaml);
    free(frames);
}

bool wisp_frames_find(WispFrames *frames, int64_t frame, int64_t *record, WispError *error) {
    return frame_reader_find(frames->file.reader, frame, record, error);
}

bool wisp_frames_when(WispFrames *frames, int64_t record, int64_t *frame, double *time,
                      WispError *error) {
    return frame_reader_time(frames->file.reader, record, frame, time, error);
}

static bool check_channel(const WispFrames *frames, WispChannel channel, WispError *error) {
    if ((unsigned)channel - WISP_NAMED_SCALAR < 64 &&
        frames->info.named_fields >> (channel - WISP_NAMED_SCALAR) & 1)
        return true;
    if (channel == WISP_SHOW_VELOCITY) /* of which the speed is made */
        channel = WISP_SHOW_SPEED;
    if ((unsigned)channel >= WISP_CHANNEL_COUNT)
        return error_set(error, WISP_BAD_INPUT, "wisp_frames_channel: there is no channel %d",
                         (int)channel);
    const char *source = frame_channel_source(channel);
    return (frames->info.channels >> channel & 1) ||
           error_set(error, WISP_BAD_INPUT, "%s: this file holds no %s; run with --fields %s",
                     frames->path, source, source);
}

static WispSpan span_of(const float *values, int64_t count) {
    WispSpan span = {values[0], values[0]};
    for (int64_t k = 1; k < count; k++) {
        span.low = values[k] < span.low ? values[k] : span.low;
        span.high = values[k] > span.high ? values[k] : span.high;
    }
    return span;
}

bool wisp_frames_channel(WispFrames *frames, int64_t record, WispChannel channel, WispTarget to,
                         WispSpan *span, WispError *error) {
    if (!check_channel(frames, channel, error))
        return false;
    const int64_t count = frame_channel_count(&frames->file.contents, channel);
    const size_t bytes = (size_t)count * sizeof(float);
    if (to.shared || !to.host || to.bytes < bytes)
        return error_set(error, WISP_BAD_INPUT,
                         "wisp_frames_channel: this channel needs %zu bytes on the host", bytes);
    if (!frame_channel_read(&frames->file, record, channel, to.host, error))
        return false;
    float *values = to.host;
    for (int64_t k = 0; channel == WISP_SHOW_PRESSURE && k < count; k++)
        values[k] = isnan(values[k]) ? 0 : values[k]; /* in a solid, as a running scene shows it */
    if (span)
        *span = channel == WISP_SHOW_PARTICLES ? (WispSpan){0, 0} : span_of(to.host, count);
    return true;
}

static bool read_motion(WispFrames *frames, int64_t frame, const WispScene *scene, Measure m,
                        double *values) {
    return frame_reader_diagnostic(frames->file.reader, measure_name(&scene->data, &m).path, frame,
                                   m.components, values);
}

void wisp_frames_place(WispFrames *frames, int64_t frame, WispScenery *scenery) {
    const WispScene *scene = scenery->scene;
    for (int n = 0; n < scene->info.obstacles; n++) {
        double position[3], orientation[4];
        if (scene_obstacle(&scene->data, n)->shape.is_free &&
            read_motion(frames, frame, scene, (Measure){MEASURE_POSITION, n, .components = 3},
                        position) &&
            read_motion(frames, frame, scene, (Measure){MEASURE_ORIENTATION, n, .components = 4},
                        orientation))
            scenery->engine->module->render_sdf_place(scenery->s, n, position, orientation);
    }
}

static bool check_settings(const WispFrames *frames, const WispSetting *settings, int count,
                           WispError *error) {
    for (const WispSetting *s = settings; count-- > 0; s++)
        if (!text_is_word(s->key, strcspn(s->key, "."), "view"))
            return error_set(error, WISP_BAD_INPUT,
                             "%s: the frames in %s are fixed, so only keys under 'view' can be set",
                             s->source ? s->source : s->key, frames->path);
    return true;
}

/* Parses the stored scene without the sections that a viewer does not need, since they may name
 * missing files. The caller's settings are applied last. */
static WispScene *parse_stored(const char *yaml, const char *name, const StoredScene *stored,
                               const WispSetting *settings, int count, WispError *error) {
    enum { MAX_OVERRIDES = 6 };
    WispSetting *all = error_calloc(error, (int64_t)count + MAX_OVERRIDES, sizeof *all), *end = all;
    if (!all)
        return NULL;
    *end++ = (WispSetting){"initial", "{}", name};
    *end++ = (WispSetting){"emitters", "[]", name};
    *end++ = (WispSetting){"probes", "[]", name};
    if (stored->has_forces)
        *end++ = (WispSetting){"forces", "[]", name};
    if (stored->has_region)
        *end++ = (WispSetting){"particles.region", "{sdf: -1}", name};
    if (stored->obstacles)
        *end++ = (WispSetting){"obstacles", stored->obstacles, name};
    for (int n = 0; n < count; n++)
        *end++ = settings[n];
    WispScene *scene = wisp_scene_parse(yaml, strlen(yaml), name, all, (int)(end - all), error);
    free(all);
    return scene;
}

/* Drops the stored scene's own warnings, which start with its name: the original run has already
 * printed them. Nor can a scene without its emitters tell what has no effect. */
static void replace_warnings(WispScene *scene, const char *name, Warnings *replacement) {
    char *rest = scene->warnings.text;
    rest[scene->warnings.no_effect_from] = '\0';
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        if (strncmp(line, name, strlen(name)) != 0)
            text_append(replacement->text, sizeof replacement->text, "%s\n", line);
    scene->warnings = *replacement;
}

static bool check_grid(const WispFrames *frames, const WispGrid *grid, WispError *error) {
    const WispGrid *own = &frames->info.grid;
    return (grid->dimensions == own->dimensions &&
            memcmp(grid->cells, own->cells, sizeof own->cells) == 0) ||
           error_set(error, WISP_BAD_INPUT,
                     "%s: this frame file is damaged: its scene has %s cells, and its frames %s",
                     frames->path, text_of_grid(grid).text, text_of_grid(own).text);
}

WispScene *wisp_frames_scene(const WispFrames *frames, const WispSetting *settings, int count,
                             WispError *error) {
    char name[PATH_MAX + 16];
    text_format(name, sizeof name, "%s (its scene)", frames->path);
    StoredScene stored = {0};
    WispScene *scene = NULL;
    if (check_settings(frames, settings, count, error) &&
        scene_inspect_stored(frames->info.yaml, name, &stored, error))
        scene = parse_stored(frames->info.yaml, name, &stored, settings, count, error);
    free(stored.obstacles);
    if (scene && check_grid(frames, &scene->info.output_grid, error) &&
        (scene->info.inputs = scene_list_inputs(&scene->data, frames->path, error))) {
        replace_warnings(scene, name, &stored.left_out);
        return scene;
    }
    wisp_scene_free(scene);
    return NULL;
}

const WispSeriesList *wisp_frames_series(WispFrames *frames, WispError *error) {
    int64_t last;
    double time;
    if (!NOT_NULL(frames, error))
        return NULL;
    if (!frames->series && wisp_frames_when(frames, frames->info.records - 1, &last, &time, error))
        frames->series =
            series_reader_open(frames->path, frames->info.grid.dimensions, last + 1, error);
    return frames->series ? series_reader_list(frames->series) : NULL;
}

bool wisp_frames_read_series(WispFrames *frames, const char *name, int64_t first, int64_t count,
                             double *values, WispError *error) {
    return NOT_NULL(name, error) && NOT_NULL(values, error) && wisp_frames_series(frames, error) &&
           series_reader_read(frames->series, name, first, count, values, error);
}

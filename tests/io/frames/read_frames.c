/* read_frames FILE REQUEST...: asks libwisp about a frame file, and prints a line of JSON for each
 * request. A failure is a line on standard error, and the next request is still made. The requests
 * are: info, find FRAME, when RECORD, channel RECORD CHANNEL; last, scene KEY VALUE...; and alone,
 * recognise. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/api/wisp.h"
#include "tests/io/report.h"

static void print_grid(const WispGrid *g) {
    printf("\"dimensions\": %d, \"cells\": [%lld, %lld, %lld], \"origin\": [%.17g, %.17g, %.17g], "
           "\"spacing\": %.17g",
           g->dimensions, (long long)g->cells[0], (long long)g->cells[1], (long long)g->cells[2],
           g->origin[0], g->origin[1], g->origin[2], g->spacing);
}

static void print_text(const char *key, const char *text) {
    printf(", \"%s\": \"", key);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    printf("\"");
}

static void print_info(const WispFramesInfo *info) {
    printf("{\"records\": %lld, \"fields\": %d, \"channels\": %d, \"particles\": %lld, ",
           (long long)info->records, info->fields, info->channels, (long long)info->particles);
    print_grid(&info->grid);
    print_text("yaml", info->yaml);
    puts("}");
}

static void print_channel(WispFrames *frames, int64_t record, WispChannel channel,
                          WispError *error) {
    const WispFramesInfo *info = wisp_frames_info(frames);
    const int64_t *n = info->grid.cells;
    const int64_t count = channel == WISP_SHOW_PARTICLES ? 3 * info->particles : n[0] * n[1] * n[2];
    const size_t bytes = (size_t)count * sizeof(float);
    const WispTarget to = {.host = malloc(bytes ? bytes : 1), .bytes = bytes};
    WispSpan span;
    if (wisp_frames_channel(frames, record, channel, to, &span, error)) {
        printf("{\"span\": [%.9g, %.9g], \"values\": [", (double)span.low, (double)span.high);
        for (int64_t k = 0; k < count; k++)
            printf(isnan(to.host[k]) ? "%sNaN" : "%s%.9g", k ? ", " : "", (double)to.host[k]);
        puts("]}");
    }
    free(to.host);
}

static void print_scene(const WispFrames *frames, char **words, WispError *error) {
    WispSetting settings[8];
    int count = 0;
    for (; count < 8 && words[0] && words[1]; words += 2)
        settings[count++] = (WispSetting){words[0], words[1], NULL};
    WispScene *scene = wisp_frames_scene(frames, settings, count, error);
    if (!scene)
        return;
    const WispSceneInfo *info = wisp_scene_info(scene);
    printf("{\"fps\": %.17g, \"particles\": %lld, ", info->fps, (long long)info->particles);
    print_grid(&info->grid);
    print_text("model", info->model);
    print_text("warnings", info->warnings);
    print_text("yaml", info->yaml);
    puts("}");
    wisp_scene_free(scene);
}

/* Returns the next request, or NULL. */
static char **answer(WispFrames *frames, char **words, WispError *error) {
    int64_t found = 0;
    double time = 0;
    if (strcmp(*words, "info") == 0) {
        print_info(wisp_frames_info(frames));
        return words + 1;
    }
    if (strcmp(*words, "scene") == 0) {
        print_scene(frames, words + 1, error);
        return NULL;
    }
    if (strcmp(*words, "channel") == 0) {
        print_channel(frames, atoll(words[1]), (WispChannel)atoi(words[2]), error);
        return words + 3;
    }
    if (strcmp(*words, "find") == 0 && wisp_frames_find(frames, atoll(words[1]), &found, error))
        printf("%lld\n", (long long)found);
    if (strcmp(*words, "when") == 0 &&
        wisp_frames_when(frames, atoll(words[1]), &found, &time, error))
        printf("[%lld, %.17g]\n", (long long)found, time);
    return words + 2;
}

int main(int count, char **words) {
    if (count < 3)
        return WISP_BAD_INPUT;
    if (strcmp(words[2], "recognise") == 0)
        return puts(wisp_frames_recognise(words[1]) ? "true" : "false") < 0;
    WispError error = {0};
    WispFrames *frames = wisp_frames_open(words[1], &error);
    int status = report(&error, 0);
    for (char **request = words + 2; frames && request && *request;) {
        request = answer(frames, request, &error);
        status = report(&error, status);
    }
    wisp_frames_close(frames);
    return status;
}

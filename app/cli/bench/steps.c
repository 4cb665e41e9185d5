/* Times the steps of the plume and of Schrödinger's smoke, phase by phase. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/cli/bench/bench.h"
#include "app/cli/bench/memory_traffic.h"
#include "app/cli/job.h"
#include "app/cli/json.h"
#include "base/embedded.h"
#include "base/fields.h"
#include "base/text.h"

extern const EmbeddedFile bench_scenes[];

/* A line of the table: one phase, or the whole step. */
typedef struct {
    const char *name;
    double ms, bytes, share; /* the share of the bandwidth is NaN if no bytes are modelled */
} Line;

enum { WHOLE_STEP = WISP_PHASE_COUNT };

static Line line_of(const Bench *b, const WispProgress *p, const MemoryTraffic *traffic,
                    int phase) {
    const bool whole = phase == WHOLE_STEP;
    const double seconds = per_step(p, whole ? p->seconds : p->phase_seconds[phase]);
    double bytes = 0;
    for (int n = 0; n < WISP_PHASE_COUNT; n++)
        bytes += whole || n == phase ? traffic->bytes[n] : 0;
    return (Line){whole ? "step" : phase_names[phase], 1e3 * seconds, bytes,
                  bytes > 0 && seconds > 0 ? bytes / seconds / b->bandwidth : (double)NAN};
}

static void json_traffic(const Bench *b, const WispProgress *p, const MemoryTraffic *traffic) {
    if (traffic->unmodelled) {
        json_text("no_model_for", traffic->unmodelled);
        return;
    }
    const Line step = line_of(b, p, traffic, WHOLE_STEP);
    json_number("least_bytes", step.bytes);
    json_number("share_of_bandwidth", step.share);
    json_open("phases_least_bytes", '{');
    for (int phase = 0; phase < WISP_PHASE_COUNT; phase++)
        json_number(phase_names[phase], traffic->bytes[phase]);
    json_close('}');
    json_open("phases_share_of_bandwidth", '{');
    for (int phase = 0; phase < WISP_PHASE_COUNT; phase++)
        json_number(phase_names[phase], line_of(b, p, traffic, phase).share);
    json_close('}');
}

static void print_table(const Bench *b, const WispProgress *p, const MemoryTraffic *traffic) {
    printf("  %-10s %10s", "phase", "ms a step");
    if (!traffic->unmodelled)
        printf(" %10s %14s", "least MB", "of bandwidth");
    putchar('\n');
    bool beats_memory = false;
    for (int phase = 0; phase <= WHOLE_STEP; phase++) {
        const Line line = line_of(b, p, traffic, phase);
        if (line.ms == 0)
            continue;
        printf("  %-10s %10.3f", line.name, line.ms);
        if (!isnan(line.share))
            printf(" %10.2f %13.0f%%", 1e-6 * line.bytes, 100 * line.share);
        putchar('\n');
        beats_memory |= line.share > 1;
    }
    if (traffic->unmodelled)
        printf("  There is no model of the bytes for %s.\n", traffic->unmodelled);
    if (beats_memory)
        puts("  Above 100%, the fields came from a cache, or sweeps were merged or skipped.");
}

/* `key` names the run in the JSON, and is NULL inside a list. */
static void report(const Bench *b, const char *title, const char *key, const WispSceneInfo *scene,
                   const WispProgress *p) {
    const MemoryTraffic traffic = memory_traffic_of_step(scene, b->info->precision, p);
    if (b->options->json) {
        json_open(key, '{');
        json_progress(&scene->grid, p);
        json_traffic(b, p, &traffic);
        json_close('}');
        return;
    }
    printf("\n%s, %s cells, %lld steps", title, text_of_grid(&scene->grid).text,
           (long long)p->steps);
    if (p->pressure_iterations > 0)
        printf(" of %.1f pressure iterations", per_step(p, (double)p->pressure_iterations));
    putchar('\n');
    print_table(b, p, &traffic);
    fflush(stdout);
}

static void time_scene(const Bench *b, const char *title, const char *key, const WispScene *scene,
                       WispError *error) {
    const WispSceneInfo *info = wisp_scene_info(scene);
    WispSimulation *simulation = wisp_simulation_create(b->engine, scene, error);
    for (int64_t frame = 0; frame < info->frames && error->status == WISP_OK; frame++)
        wisp_simulation_advance(simulation, error);
    if (error->status == WISP_OK) {
        const WispProgress progress = wisp_simulation_progress(simulation);
        report(b, title, key, info, &progress);
    }
    wisp_simulation_destroy(simulation);
}

/* For a size that the user did not choose, a lack of memory is only worth a note. */
static bool fits(const Bench *b, const WispScene *scene) {
    WispError too_large = {0};
    double bytes;
    if (!wisp_scene_fits(scene, b->engine, &bytes, &too_large))
        console_note(b->options, "left out of the %s", too_large.message);
    return too_large.status == WISP_OK;
}

/* If `resolution` is NULL, the command line gives it. */
static void time_plume(const Bench *b, const char *resolution, WispError *error) {
    WispSetting settings[64] = {{"domain.resolution", resolution ? resolution : "1", "bench"}};
    const int count = b->options->setting_count;
    if (count >= COUNT_OF(settings)) {
        error_set(error, WISP_BAD_INPUT, "'wisp bench' takes under %d settings",
                  COUNT_OF(settings));
        return;
    }
    memcpy(settings + 1, b->options->settings, (size_t)count * sizeof *settings);
    const char *name = "benchmark-plume", *text = embedded_text(bench_scenes, name);
    WispScene *scene = wisp_scene_parse(text, strlen(text), name, settings, count + 1, error);
    if (scene && (!resolution || fits(b, scene)))
        time_scene(b, "plume", NULL, scene, error);
    wisp_scene_free(scene);
}

void bench_plumes(const Bench *b, WispError *error) {
    static const char *const usual[2][2] = {{"64", "128"}, {"256", "512"}};
    if (b->options->json)
        json_open("plumes", '[');
    if (options_sets_key(b->options, "domain.resolution"))
        time_plume(b, NULL, error);
    else
        for (int n = 0; n < 2 && error->status == WISP_OK; n++)
            time_plume(b, usual[b->info->is_gpu][n], error);
    if (b->options->json)
        json_close(']');
}

/* ħ scales with the cell size, so that every grid resolves the jet's speed. There are as many
 * particles as cells, all in use from the start, so that every step does the same work. */
void bench_schroedinger(const Bench *b, WispError *error) {
    const double n = (double)bench_size(cbrt(b->bytes / 256), 16);
    char text[512];
    text_format(text, sizeof text,
                "model: schroedinger\n"
                "domain: {size: [4, 2, 2], resolution: %.0f}\n"
                "time: {fps: 48, frames: 24}\n"
                "fluid: {hbar: 12.8/%.0f}\n"
                "emitters:\n"
                "  - cylinder: {from: [0.05, 1, 1], to: [0.55, 1, 1], radius: 0.5}\n"
                "    velocity: [1, 0, 0]\n"
                "particles: {count: %.0f, region: {box: {min: [0, 0, 0], max: [4, 2, 2]}}}\n",
                n, n, n * n * n / 4);
    WispScene *scene = wisp_scene_parse(text, strlen(text), "benchmark's jet", NULL, 0, error);
    if (scene && fits(b, scene))
        time_scene(b, "Schrödinger's smoke", "schroedinger", scene, error);
    wisp_scene_free(scene);
}

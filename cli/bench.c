/* Times an engine, against the bandwidth of its memory. */
#include <math.h>
#include <stdio.h>

#include "base/embedded.h"
#include "base/fields.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/json.h"

extern const EmbeddedFile bench_scenes[];

typedef struct {
    const Options *options;
    WispEngine *engine;
    const WispEngineInfo *info;
    double bytes;     /* of an array that no cache holds */
    double bandwidth; /* bytes a second */
} Bench;

static bool time_memory(Bench *b, WispError *error) {
    b->bytes = fmin(b->info->is_gpu ? 0x1p32 : 0x1p29, (double)b->info->free_bytes / 8);
    b->bandwidth = wisp_engine_bandwidth(b->engine, (int64_t)b->bytes, error);
    if (error->status != WISP_OK)
        return false;
    if (b->options->json) {
        json_open_result(b->info);
        json_number("bandwidth_bytes_per_second", b->bandwidth);
    } else {
        printf("%s: %s; %s; %s\n", b->info->name, b->info->device, b->info->libraries,
               precision_name(b->info->precision));
        printf("%-28s %9.1f GB/s\n", "memory", 1e-9 * b->bandwidth);
    }
    return true;
}

/* A round reads the matrix once. */
static bool time_power(const Bench *b, WispError *error) {
    const double real_bytes = precision_bytes(b->info->precision);
    const double n = exp2(floor(log2(b->bytes / real_bytes) / 2));
    WispPowerOptions options = wisp_power_defaults(b->engine);
    options.iterations = 100;
    WispPowerResult result;
    if (!wisp_power_random(b->engine, (int64_t)n, &options, &result, error))
        return false;
    wisp_matrix_free(&result.values);
    wisp_matrix_free(&result.vectors);
    const double seconds = result.seconds / (result.iterations + 1); /* and one for the quotient */
    const double share = n * n * real_bytes / seconds / b->bandwidth;
    if (b->options->json) {
        json_open("power", '{');
        json_number("n", n);
        json_number("ms_per_iteration", 1e3 * seconds);
        json_number("share_of_bandwidth", share);
        json_close('}');
    } else {
        printf("power iteration, N = %-7.0f %9.3g ms a round, %.0f%% of that bandwidth\n", n,
               1e3 * seconds, 100 * share);
    }
    return true;
}

static void print_plume(const Bench *b, const WispGrid *grid, const WispProgress *p) {
    if (b->options->json) {
        json_open(NULL, '{');
        json_progress(grid, p);
        json_close('}');
        return;
    }
    printf("plume, resolution %-10lld %9.3g ms a step:", (long long)grid->cells[0],
           per_step(p, 1e3 * p->seconds));
    for (int phase = 0; phase < WISP_PHASE_COUNT; phase++)
        if (p->phase_seconds[phase] > 0)
            printf(" %s %.3g,", phase_names[phase], per_step(p, 1e3 * p->phase_seconds[phase]));
    printf(" %.1f iterations\n", per_step(p, (double)p->pressure_iterations));
    fflush(stdout);
}

static void time_scene(const Bench *b, const WispScene *scene, WispError *error) {
    const WispSceneInfo *info = wisp_scene_info(scene);
    WispSimulation *simulation = wisp_simulation_create(b->engine, scene, error);
    for (int64_t frame = 0; frame < info->frames && error->status == WISP_OK; frame++)
        wisp_simulation_advance(simulation, error);
    if (error->status == WISP_OK) {
        const WispProgress progress = wisp_simulation_progress(simulation);
        print_plume(b, &info->grid, &progress);
    }
    wisp_simulation_destroy(simulation);
}

/* At the resolution of the flags if `resolution` is NULL. One of ours that does not fit is left
 * out. */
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
    WispError too_large = {0};
    double bytes;
    if (scene && resolution && !wisp_scene_fits(scene, b->engine, &bytes, &too_large))
        console_note(b->options, "left out of the %s", too_large.message);
    else if (scene)
        time_scene(b, scene, error);
    wisp_scene_free(scene);
}

static void time_plumes(const Bench *b, WispError *error) {
    static const char *const usual[2][2] = {{"64", "128"}, {"256", "512"}};
    if (b->options->json)
        json_open("plumes", '[');
    if (options_set_key(b->options, "domain.resolution"))
        time_plume(b, NULL, error);
    else
        for (int n = 0; n < 2 && error->status == WISP_OK; n++)
            time_plume(b, usual[b->info->is_gpu][n], error);
    if (b->options->json)
        json_close(']');
}

void command_bench(const Options *options, WispError *error) {
    Bench b = {.options = options, .engine = options_open_engine(options, WISP_F32, error)};
    if (!b.engine)
        return;
    b.info = wisp_engine_info(b.engine);
    console_engine(options, b.info);
    if (time_memory(&b, error) && time_power(&b, error))
        time_plumes(&b, error);
    wisp_engine_close(b.engine);
}

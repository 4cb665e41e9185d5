/* wisp check: validates a scene, and prints the memory and disk space that it needs. */
#include <stdio.h>

#include "app/cli/commands/commands.h"
#include "app/cli/job.h"
#include "app/cli/json.h"
#include "app/cli/launcher.h"
#include "base/fields.h"
#include "base/text.h"

static void print_needs(const Job *job, double memory) {
    const WispSceneInfo *scene = job->info;
    const WispEngineInfo *engine = wisp_engine_info(job->engine);
    const double disk =
        (double)scene->records * (double)scene->record_reals * precision_bytes(engine->precision) +
        scene->diagnostics_bytes;
    fputs(scene->warnings, stderr);
    if (job->options->json) {
        json_open_result(engine);
        json_grid(&scene->grid);
        json_number("spacing", scene->grid.spacing);
        json_number("frames", (double)scene->frames);
        json_number("records", (double)scene->records);
        json_number("memory_bytes", memory);
        json_number("disk_bytes", disk);
        return;
    }
    printf("%s is a valid scene\n", job->name);
    printf("  grid    %s cells of %.4g m\n", text_of_grid(&scene->grid).text, scene->grid.spacing);
    printf("  time    %lld frames, %.4g s\n", (long long)scene->frames,
           (double)scene->frames / scene->fps);
    printf("  memory  %s of the %s free on engine %s, in %s\n", text_of_bytes(memory).text,
           text_of_bytes((double)engine->free_bytes).text, engine->name,
           precision_name(engine->precision));
    if (launcher_communicator())
        printf("          on each of %d ranks\n", launcher_communicator()->size);
    printf("  disk    %s for %lld records and the diagnostics, before compression\n",
           text_of_bytes(disk).text, (long long)scene->records);
}

void command_check(const Options *options, WispError *error) {
    Job job;
    double memory;
    if (job_read(&job, options, options->arguments[0], error) &&
        job_open_engine(&job, options->threads, error) &&
        wisp_scene_fits(job.scene, job.engine, &memory, error))
        print_needs(&job, memory);
    job_close(&job);
}

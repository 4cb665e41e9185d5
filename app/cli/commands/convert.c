/* wisp convert: a frame file's records as OpenVDB files. */
#include <stdio.h>

#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/json.h"
#include "base/text.h"

static bool check_output(const Options *o, WispError *error) {
    return (o->output && text_ends_with(o->output, ".vdb")) ||
           BAD_USAGE(error, "'wisp convert' needs -o f_%%04d.vdb; 'wisp render' makes pictures, "
                            "and 'wisp plot' CSV");
}

static bool find_records(WispFrames *frames, const Options *o, int64_t *first, int64_t *last,
                         WispError *error) {
    return (o->from < 0 || wisp_frames_find(frames, o->from, first, error)) &&
           wisp_frames_find(frames, o->to, last, error) &&
           (*first <= *last || BAD_USAGE(error, "--from must not be after --to"));
}

/* Returns how many files it wrote. */
static int64_t convert(WispFrames *frames, const Options *o, int64_t first, int64_t last,
                       WispError *error) {
    const WispVdbOptions wanted = options_vdb(o);
    WispVdb *files = wisp_vdb_open_frames(frames, first, last, o->output, o->overwrite, error);
    int64_t done = 0;
    if (files && wisp_vdb_configure(files, &wanted, error)) {
        console_catch_signals();
        ProgressBar bar = progress_start(o, last - first + 1);
        while (first + done <= last && !console_signal() &&
               wisp_vdb_record(files, frames, first + done, error))
            progress_update(&bar, ++done);
        progress_erase(&bar);
    }
    wisp_vdb_close(files, error);
    return done;
}

static void report(const Options *o, int64_t count) {
    if (!o->json) {
        printf("%lld OpenVDB file%s in %s\n", (long long)count, count == 1 ? "" : "s", o->output);
        return;
    }
    json_open(NULL, '{');
    json_number("files", (double)count);
    json_text("output", o->output);
}

void command_convert(const Options *options, WispError *error) {
    int64_t first = 0, last = 0;
    WispFrames *frames =
        check_output(options, error) ? wisp_frames_open(options->arguments[0], error) : NULL;
    const int64_t count = frames && find_records(frames, options, &first, &last, error)
                              ? convert(frames, options, first, last, error)
                              : 0;
    if (error->status == WISP_OK)
        report(options, count);
    wisp_frames_close(frames);
}

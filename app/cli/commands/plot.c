/* wisp plot: a frame file's diagnostics, probes and lines, as a picture or as CSV. */
#include <string.h>

#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/json.h"
#include "app/cli/plot/figure.h"
#include "app/cli/plot/listing.h"
#include "app/cli/plot/table.h"
#include "base/atomic_file.h"
#include "base/text.h"

typedef struct {
    const Options *options;
    const char *input;
    Path output;
    bool is_table, is_printed, is_overview;
    PlotData data;
    Figure figure;
} Plot;

static Path picture_beside(const char *input) {
    const char *name = path_basename(input), *dot = strrchr(name, '.');
    Path path;
    text_format(path.text, sizeof path.text, "%.*s.png",
                (int)(dot && dot > name ? (size_t)(dot - input) : strlen(input)), input);
    return path;
}

static bool choose_output(Plot *p, WispError *error) {
    const char *name = p->output.text;
    p->output = picture_beside(p->input);
    if (p->options->output)
        text_format(p->output.text, sizeof p->output.text, "%s", p->options->output);
    p->is_printed = strcmp(name, "-") == 0;
    p->is_table = p->is_printed || text_ends_with(name, ".csv");
    p->is_overview = !p->is_table && p->options->argument_count == 1;
    return p->is_table || text_ends_with(name, ".png") || text_ends_with(name, ".svg") ||
           text_ends_with(name, ".pdf") ||
           BAD_USAGE(error, "-o takes a .png, .svg, .pdf or .csv file, or - to print CSV; not '%s'",
                     name);
}

static bool read_flags(Plot *p, WispError *error) {
    const Options *o = p->options;
    const bool has_range = o->from >= 0 || o->to >= 0;
    if (o->list)
        return !(o->output || o->size || has_range || o->frame != NO_FRAME) ||
               BAD_USAGE(error, "--list goes without -o, --size, --frame, --from and --to");
    if (!choose_output(p, error))
        return false;
    if (p->is_printed && o->json)
        return BAD_USAGE(error, "-o - and --json both print their result; give one of them");
    if (p->is_table && o->size)
        return BAD_USAGE(error, "--size is for a picture, not for CSV");
    if (o->frame != NO_FRAME && has_range)
        return BAD_USAGE(error, "--frame takes one frame, so it goes without --from and --to");
    return !o->size ||
           options_size(o->size, &p->figure.chart.width, &p->figure.chart.height, error);
}

static bool is_time(const Column *c) {
    return strcmp(c->name, "time") == 0;
}

static bool is_damaged_member(const Column *c) {
    return c->series->is_damaged && !c->is_named;
}

static bool is_line_of_a_group(const Column *c) {
    return column_is_line(c) && !c->is_named;
}

static bool is_about_the_solver(const Column *c) {
    static const char *const names[] = {"steps", "divergence", "divergence_rate",
                                        "pressure_iterations"};
    bool is = false;
    for (int n = 0; n < COUNT_OF(names); n++)
        is |= strcmp(c->name, names[n]) == 0;
    return is;
}

/* A damaged series that the user has named stays, and fails when it is read. So does the only one
 * that is selected. */
static void drop_damaged(Plot *p) {
    Columns *columns = &p->data.columns;
    if (columns_count(columns, is_damaged_member) == columns->count)
        return;
    for (const Column *c = columns->items; c < columns->items + columns->count; c++)
        if (is_damaged_member(c)) {
            WispError warning = {0};
            BAD_USAGE(&warning, "%s: its series '%s' is damaged, and is left out", p->input,
                      c->name);
            fprintf(stderr, "wisp: warning: %s\n", warning.message);
        }
    columns_remove(columns, is_damaged_member);
}

/* With no SERIES, or one group that has time series too, a table leaves the lines out. */
static void drop_lines(Plot *p) {
    Columns *columns = &p->data.columns;
    const int lines = columns_count(columns, is_line_of_a_group);
    if (p->options->argument_count > 2 || lines == 0 || lines == columns->count)
        return;
    console_note(p->options, "the lines are left out; name one to get a table of it");
    columns_remove(columns, is_line_of_a_group);
}

static bool narrow_columns(Plot *p, WispError *error) {
    Columns *columns = &p->data.columns;
    columns_remove(columns, is_time);
    if (p->is_overview && columns_count(columns, is_about_the_solver) < columns->count)
        columns_remove(columns, is_about_the_solver);
    drop_damaged(p);
    if (p->is_table)
        drop_lines(p);
    if (columns->count == 0)
        return BAD_USAGE(error, "%s: there is no series to plot, but for the time", p->input);
    if (p->options->frame != NO_FRAME && columns_count(columns, column_is_line) == 0)
        return BAD_USAGE(error, "--frame is for a line; a time series takes --from and --to");
    return !p->is_table || table_check(columns, error);
}

static bool choose_frames(Plot *p, int64_t last, WispError *error) {
    const Options *o = p->options;
    const int asked[] = {o->frame, o->from, o->to};
    for (int n = 0; n < COUNT_OF(asked); n++)
        if (asked[n] > last)
            return BAD_USAGE(error, "%s: there is no frame %d; the last is %lld", p->input,
                             asked[n], (long long)last);
    const int64_t from = o->from < 0 ? 0 : o->from, to = o->to < 0 ? last : o->to;
    p->data.shown = (FrameRange){from, to - from + 1};
    p->data.averaged = o->from >= 0 || o->to >= 0 ? p->data.shown
                                                  : (FrameRange){o->frame < 0 ? last : o->frame, 1};
    return from <= to || BAD_USAGE(error, "--from %d is after --to %d", o->from, o->to);
}

static bool write_picture(Plot *p, WispError *error) {
    WispError reason = {0};
    if (!figure_build(&p->figure, &p->data, p->is_overview, error))
        return false;
    return wisp_chart_write(&p->figure.chart, p->output.text, p->options->overwrite, &reason) ||
           error_set(error, reason.status, "%s%s", reason.message,
                     reason.status == WISP_UNAVAILABLE
                         ? "; pictures need cairo and -DWISP_VIEW=ON, but -o FILE.csv works here"
                         : "");
}

static bool write_output(Plot *p, WispError *error) {
    if (p->is_printed)
        return table_write(stdout, &p->data);
    if (!output_check_not_input(p->output.text, (const char *[]){p->input, NULL}, error))
        return false;
    return p->is_table ? atomic_file_write(p->output.text, p->options->overwrite, table_write,
                                           &p->data, error)
                       : write_picture(p, error);
}

static void print_json(const Plot *p) {
    const WispChart *chart = &p->figure.chart;
    json_open(NULL, '{');
    json_text("output", p->output.text);
    json_open(p->is_table ? "columns" : "panels", '[');
    for (int n = 0; n < (p->is_table ? p->data.columns.count : chart->panel_count); n++)
        json_text(NULL, p->is_table ? p->data.columns.items[n].name : chart->panels[n].title);
    json_close(']');
    if (p->is_table) {
        json_number("rows", (double)table_rows(&p->data));
    } else {
        json_number("width", chart->width);
        json_number("height", chart->height);
    }
}

static void plot_frames(Plot *p, WispFrames *frames, WispError *error) {
    const WispSeriesList *list = wisp_frames_series(frames, error);
    const int dimensions = wisp_frames_info(frames)->grid.dimensions;
    if (!list || !columns_select(&p->data.columns, p->options, list, dimensions, error))
        return;
    if (p->options->list) {
        listing_print(p->options, &p->data.columns, list->rows);
        return;
    }
    if (!narrow_columns(p, error) || !choose_frames(p, list->rows - 1, error) ||
        !values_read(&p->data, frames, error) || !write_output(p, error))
        return;
    if (p->options->json)
        print_json(p);
    else if (!p->is_printed)
        printf("wrote %s\n", p->output.text);
}

void command_plot(const Options *options, WispError *error) {
    Plot p = {options, .input = options->arguments[0]};
    WispFrames *frames = read_flags(&p, error) ? wisp_frames_open(p.input, error) : NULL;
    if (frames)
        plot_frames(&p, frames, error);
    figure_free(&p.figure, &p.data);
    values_free(&p.data);
    wisp_frames_close(frames);
}

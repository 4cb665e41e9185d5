#include "app/cli/plot/values.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/system.h"
#include "base/text.h"

enum { BLOCK_VALUES = 1 << 20 }; /* read at once for a mean */

static bool read_history(WispFrames *frames, const WispSeries *s, FrameRange range, double *values,
                         WispError *error) {
    return wisp_frames_read_series(frames, s->name, range.first, range.count, values, error);
}

/* A running mean, which keeps a single frame's or a constant value exactly. */
static void add_row(const double *row, int64_t width, double *mean, double *samples) {
    for (int64_t k = 0; k < width; k++)
        if (!isnan(row[k]))
            mean[k] = ++samples[k] == 1 ? row[k] : mean[k] + (row[k] - mean[k]) / samples[k];
}

static bool read_mean(WispFrames *frames, const WispSeries *s, FrameRange range, double *mean,
                      WispError *error) {
    const int64_t width = s->points * s->components, block_rows = BLOCK_VALUES / width + 1;
    const int64_t end = range.first + range.count;
    double *samples = error_calloc(error, (1 + block_rows) * width, sizeof *samples);
    bool ok = samples != NULL;
    for (int64_t k = 0; k < width; k++)
        mean[k] = (double)NAN;
    for (int64_t first = range.first; ok && first < end; first += block_rows) {
        const FrameRange block = {first, end - first < block_rows ? end - first : block_rows};
        double *rows = samples + width;
        ok = read_history(frames, s, block, rows, error);
        for (int64_t n = 0; ok && n < block.count; n++)
            add_row(rows + n * width, width, mean, samples);
    }
    free(samples);
    return ok;
}

static int64_t length_of(const PlotData *data, const WispSeries *s) {
    return s->is_line ? s->points : data->shown.count;
}

/* Reads a series once for all its columns, which are adjacent. */
static bool read_series(const PlotData *data, WispFrames *frames, Column *first, const Column *end,
                        WispError *error) {
    const WispSeries *s = first->series;
    const int64_t length = length_of(data, s);
    double *all = error_calloc(error, length * s->components, sizeof *all);
    bool ok = all && (s->is_line ? read_mean(frames, s, data->averaged, all, error)
                                 : read_history(frames, s, data->shown, all, error));
    for (Column *c = first; ok && c < end && c->series == s; c++) {
        ok = (c->values = error_calloc(error, length, sizeof *c->values)) != NULL;
        for (int64_t n = 0; ok && n < length; n++)
            c->values[n] = all[n * s->components + c->component];
    }
    free(all);
    return ok;
}

static bool check_memory(const PlotData *data, WispError *error) {
    enum { WORK_COLUMNS = 16 }; /* bounds the buffers for reading one series */
    double sum = (double)data->shown.count, longest = sum;
    for (int n = 0; n < data->columns.count; n++) {
        const double length = (double)length_of(data, data->columns.items[n].series);
        sum += length;
        longest = fmax(longest, length);
    }
    const double bytes = sizeof(double) * (sum + WORK_COLUMNS * longest);
    return bytes <= (double)host_free_bytes() ||
           BAD_USAGE(error,
                     "these series need %s, which is more than the host has free; choose "
                     "fewer, or give --from and --to",
                     text_of_bytes(bytes).text);
}

bool values_read(PlotData *data, WispFrames *frames, WispError *error) {
    const FrameRange shown = data->shown;
    bool ok = check_memory(data, error) &&
              (data->time = error_calloc(error, shown.count, sizeof *data->time)) &&
              wisp_frames_read_series(frames, "time", shown.first, shown.count, data->time, error);
    const Column *end = data->columns.items + data->columns.count;
    for (Column *c = data->columns.items; ok && c < end; c++)
        ok = c->values || read_series(data, frames, c, end, error);
    return ok;
}

void values_free(PlotData *data) {
    columns_free(&data->columns);
    free(data->time);
}

static double fraction_at(const WispSeries *line, int64_t point) {
    return point > 0 ? (double)point / (double)(line->points - 1) : 0;
}

double line_coordinate(const WispSeries *line, int64_t point, int axis) {
    const double t = fraction_at(line, point), from = line->from[axis], to = line->to[axis];
    return t == 1 ? to : from + t * (to - from);
}

double line_distance(const WispSeries *line, int64_t point) {
    const double *a = line->from, *b = line->to;
    return fraction_at(line, point) * hypot(hypot(b[0] - a[0], b[1] - a[1]), b[2] - a[2]);
}

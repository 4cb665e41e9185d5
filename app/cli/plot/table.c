#include "app/cli/plot/table.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

static bool share_abscissa(const WispSeries *a, const WispSeries *b) {
    bool share = a->is_line == b->is_line && a->points == b->points;
    for (int axis = 0; axis < 3; axis++)
        share &= a->from[axis] == b->from[axis] && a->to[axis] == b->to[axis];
    return share;
}

bool table_check(const Columns *columns, WispError *error) {
    const WispSeries *first = columns->items[0].series;
    for (int n = 1; n < columns->count; n++)
        if (!share_abscissa(first, columns->items[n].series))
            return BAD_USAGE(error,
                             "a table holds either time series or one line, so '%s' and '%s' need "
                             "a table each",
                             first->name, columns->items[n].series->name);
    return true;
}

int64_t table_rows(const PlotData *data) {
    const WispSeries *first = data->columns.items[0].series;
    return first->is_line ? first->points : data->shown.count;
}

/* Quotes as RFC 4180 does. */
static void write_name(FILE *out, const char *name) {
    const char *quote = strpbrk(name, ",\"\r\n") ? "\"" : "";
    fprintf(out, ",%s", quote);
    for (const char *c = name; *c; c++)
        fprintf(out, "%s%c", *c == '"' ? "\"" : "", *c);
    fputs(quote, out);
}

static void write_number(FILE *out, const char *separator, double number) {
    fprintf(out, "%s%s", separator, isnan(number) ? "nan" : text_of_number(number).text);
}

static void write_row(FILE *out, const PlotData *data, int64_t row) {
    const WispSeries *first = data->columns.items[0].series;
    for (int axis = 0; first->is_line && axis < 3; axis++)
        write_number(out, axis ? "," : "", line_coordinate(first, row, axis));
    if (first->is_line)
        write_number(out, ",", line_distance(first, row));
    else
        write_number(out, "", data->time[row]);
    for (int n = 0; n < data->columns.count; n++)
        write_number(out, ",", data->columns.items[n].values[row]);
    fputc('\n', out);
}

bool table_write(FILE *out, const void *data) {
    const Columns *columns = &((const PlotData *)data)->columns;
    fputs(column_is_line(columns->items) ? "x,y,z,distance" : "time", out);
    for (int n = 0; n < columns->count; n++)
        write_name(out, columns->items[n].name);
    fputc('\n', out);
    for (int64_t row = 0; row < table_rows(data) && !ferror(out); row++)
        write_row(out, data, row);
    return true;
}

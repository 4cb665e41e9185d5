#include "app/cli/plot/listing.h"

#include <stdio.h>
#include <string.h>

#include "app/cli/json.h"
#include "base/output_file.h"
#include "base/text.h"

static void json_point(const char *key, const double point[3]) {
    json_open(key, '[');
    for (int axis = 0; axis < 3; axis++)
        json_number(NULL, point[axis]);
    json_close(']');
}

static void print_json(const WispSeries *s) {
    json_open(NULL, '{');
    json_text("name", s->name);
    json_text("units", s->units);
    json_bool("damaged", s->is_damaged);
    if (!s->is_damaged)
        json_number("components", s->components);
    if (!s->is_damaged && s->is_line) {
        json_number("points", (double)s->points);
        json_point("from", s->from);
        json_point("to", s->to);
    }
    json_close('}');
}

static void print_line(const WispSeries *s, int name_width) {
    const char *kind = s->components == 1 ? "number" : s->components == 3 ? "vector" : "quaternion";
    Path line;
    text_format(line.text, sizeof line.text, "%-*s  %-10s  %s", name_width, s->name, s->units,
                s->is_damaged ? "damaged" : kind);
    if (s->is_line && !s->is_damaged)
        text_append(line.text, sizeof line.text, " at %lld points of a line", (long long)s->points);
    text_to_one_line(line.text);
    puts(line.text);
}

static int name_width(const Columns *columns) {
    enum { WIDEST = 48 };
    size_t width = 0;
    for (int n = 0; n < columns->count; n++) {
        const size_t length = strlen(columns->items[n].series->name);
        width = length > width && length <= WIDEST ? length : width;
    }
    return (int)width;
}

void listing_print(const Options *options, const Columns *columns, int64_t rows) {
    const int width = name_width(columns);
    if (options->json) {
        json_open(NULL, '{');
        json_number("frames", (double)rows - 1);
        json_open("series", '[');
    }
    for (int n = 0; n < columns->count; n++) {
        const WispSeries *s = columns->items[n].series;
        if (n > 0 && s == columns->items[n - 1].series)
            continue;
        if (options->json)
            print_json(s);
        else
            print_line(s, width);
    }
    if (options->json)
        json_close(']');
}

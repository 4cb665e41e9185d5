#include "io/mesh/outline.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

typedef struct {
    const char *path;
    Outline *outline;
    int line;
    WispError *error;
} Reader;

enum { MAX_LINE = 1024 };

static const char SEPARATORS[] = " \t,;\"\r\n\x1a";

/* Returns how many numbers a line starts with, up to three, and sets what follows them. */
static int read_numbers(char *line, double numbers[3], const char **rest) {
    int count = 0;
    char *state = NULL;
    *rest = strtok_r(line, SEPARATORS, &state);
    while (*rest && count < 3 && text_to_number(*rest, &numbers[count]) &&
           isfinite(numbers[count])) {
        count++;
        *rest = strtok_r(NULL, SEPARATORS, &state);
    }
    return count;
}

/* A line with at most two fields, one of which is a number with a point, is a damaged row. */
static bool looks_like_title(char *line) {
    int fields = 0, decimals = 0;
    char *state = NULL;
    for (char *word = strtok_r(line, SEPARATORS, &state); word;
         word = strtok_r(NULL, SEPARATORS, &state), fields++)
        decimals += strchr(word, '.') && text_to_number(word, &(double){0});
    return decimals == 0 || (fields > 2 && decimals < 2);
}

static bool read_line(Reader *r, char *line) {
    double numbers[3];
    const char *rest;
    char copy[MAX_LINE];
    line += r->line == 1 && strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    line[strcspn(line, "#")] = '\0';
    text_format(copy, sizeof copy, "%s", line);
    const int count = read_numbers(line, numbers, &rest);
    const bool is_point = !rest && (count == 2 || (count == 3 && numbers[2] == 0));
    if (count == 0 && rest && text_is_word(rest, strlen(rest), "y"))
        return error_set(r->error, WISP_BAD_INPUT, "%s:%d: the first column must be x, not y",
                         r->path, r->line);
    if (!is_point)
        return (r->outline->count == 0 && rest && count < 3 && looks_like_title(copy)) ||
               (count == 0 && !rest) || (count == 1 && r->line == 1 && !strchr(copy, '.')) ||
               error_set(r->error, WISP_BAD_INPUT,
                         "%s:%d: this line is not two numbers, x and y, with decimal points",
                         r->path, r->line);
    if (r->outline->count == OUTLINE_MAX_POINTS)
        return error_set(r->error, WISP_BAD_INPUT, "%s:%d: a polygon may have at most %d points",
                         r->path, r->line, OUTLINE_MAX_POINTS);
    memcpy(r->outline->points[r->outline->count++], numbers, sizeof(double[2]));
    return true;
}

static void reverse(double (*points)[2], int count) {
    for (int n = 0; n < count / 2; n++)
        for (int axis = 0; axis < 2; axis++) {
            const double own = points[n][axis];
            points[n][axis] = points[count - 1 - n][axis];
            points[count - 1 - n][axis] = own;
        }
}

/* Lednicer's counts are whole numbers, and both of its surfaces start at the leading edge. */
static bool join_surfaces(const Reader *r) {
    Outline *o = r->outline;
    const double upper = o->points[0][0], lower = o->points[0][1];
    double largest = 0;
    for (int n = 1; n < o->count; n++)
        largest = fmax(largest, fmax(fabs(o->points[n][0]), fabs(o->points[n][1])));
    const bool are_whole =
        upper == floor(upper) && lower == floor(lower) && fmin(upper, lower) >= 2;
    if (!are_whole || (upper + lower != o->count - 1 && largest > 1.5))
        return true;
    if (upper + lower != o->count - 1)
        return error_set(r->error, WISP_BAD_INPUT,
                         "%s: it announces %g and %g points, as in Lednicer's format, and has %d",
                         r->path, upper, lower, o->count - 1);
    if (fabs(o->points[1][0] - o->points[1 + (int)upper][0]) > 0.01 * largest ||
        fmin(upper, lower) < 3)
        return true;
    memmove(o->points, o->points + 1, (size_t)--o->count * sizeof *o->points);
    reverse(o->points, (int)upper);
    return true;
}

static bool read_lines(Reader *r, FILE *file) {
    char line[MAX_LINE];
    size_t length = 0;
    for (int c = 0, before = 0; c != EOF; before = c) {
        c = getc(file);
        if (c == '\0' || length == sizeof line - 1)
            return error_set(r->error, WISP_BAD_INPUT,
                             "%s:%d: this is not a table of x and y in ASCII or UTF-8", r->path,
                             r->line + 1);
        if (c != '\n' && c != '\r' && c != EOF) {
            line[length++] = (char)c;
            continue;
        }
        line[length] = '\0';
        length = 0;
        r->line += c != '\n' || before != '\r';
        if (!read_line(r, line))
            return false;
    }
    return true;
}

bool outline_read(const char *path, Outline *outline, WispError *error) {
    *outline = (Outline){.points = error_calloc(error, OUTLINE_MAX_POINTS, sizeof(double[2]))};
    if (!outline->points)
        return false;
    Reader r = {path, outline, 0, error};
    FILE *file = fopen(path, "rbe");
    bool ok = file && read_lines(&r, file);
    if (!file || ferror(file))
        ok = error_set(error, WISP_BAD_INPUT, "%s: cannot read the polygon: %s", path,
                       strerror(errno));
    if (file)
        fclose(file);
    return ok && (outline->count >= 3
                      ? join_surfaces(&r)
                      : error_set(error, WISP_BAD_INPUT,
                                  "%s: a polygon needs three lines of x and y, and this has %d",
                                  path, outline->count));
}

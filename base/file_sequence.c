#include "base/file_sequence.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/output_file.h"
#include "base/text.h"

enum { MOST_DIGITS = 20 };

/* The length of the %d, with any digits in it, that `text` starts with; or 0. */
static size_t place_length(const char *text) {
    const size_t digits = text[0] == '%' ? strspn(text + 1, "0123456789") : 0;
    return text[0] == '%' && text[1 + digits] == 'd' ? digits + 2 : 0;
}

static bool take_place(const char *name, const char *place, Numbered *series, WispError *error) {
    if (series->has_place)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: the name has two places for a number; keep one, and write %%%% for a "
                         "percent sign",
                         name);
    const long digits = strtol(place + 1, NULL, 10);
    if ((place[1] != 'd' && place[1] != '0') || digits > MOST_DIGITS)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: a number's place is %%d, or like %%04d with at most %d digits", name,
                         MOST_DIGITS);
    series->has_place = true;
    series->digits = (int)digits;
    return true;
}

bool numbered_parse(const char *name, Numbered *series, WispError *error) {
    *series = (Numbered){0};
    if (strlen(name) >= PATH_MAX)
        return error_set(error, WISP_BAD_INPUT, "%.60s…: this path is too long", name);
    const char *const file = path_without_folder(name);
    char *to = series->before;
    for (const char *from = name; *from;) {
        const size_t place = from >= file ? place_length(from) : 0;
        if (!place) {
            *to++ = *from;
            from += from[0] == '%' && from[1] == '%' ? 2 : 1;
        } else if (take_place(name, from, series, error)) {
            to = series->after;
            from += place;
        } else {
            return false;
        }
    }
    return true;
}

NumberedPath numbered_path(const Numbered *series, int64_t number) {
    NumberedPath path;
    text_format(path.text, sizeof path.text, "%s%0*lld%s", series->before, series->digits,
                (long long)number, series->after);
    return path;
}

/* Finds the number whose file has this name. Digits may follow the place, so the end is cut off. */
static bool number_in_name(const Numbered *series, const char *file, int64_t *number) {
    const int before = (int)strlen(path_without_folder(series->before));
    const int length = (int)strlen(file) - before - (int)strlen(series->after);
    if (length < 1)
        return false;
    Phrase digits;
    text_format(digits.text, sizeof digits.text, "%.*s", length, file + before);
    *number = strtoll(digits.text, NULL, 10);
    return strcmp(path_without_folder(numbered_path(series, *number).text), file) == 0;
}

static bool is_among(Numbers numbers, int64_t n) {
    return n == numbers.last ||
           (n >= numbers.first && n < numbers.last && (n - numbers.first) % numbers.every == 0);
}

/* There may be far more numbers than files, so it is the folder that is gone through. */
bool numbered_visit(const Numbered *series, Numbers numbers, NumberedVisitor *visit,
                    const void *data, WispError *error) {
    const Path path = path_folder(series->before);
    DIR *folder = opendir(path.text);
    if (!folder)
        return error_set(error, WISP_BAD_INPUT, "%s: cannot list the folder: %s", path.text,
                         strerror(errno));
    bool sound = true;
    int64_t n = 0;
    for (const struct dirent *entry; sound && (entry = readdir(folder));)
        if (number_in_name(series, entry->d_name, &n) && is_among(numbers, n))
            sound = visit(numbered_path(series, n).text, n, data, error);
    closedir(folder);
    return sound;
}

#include "base/file_sequence.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/output_file.h"
#include "base/text.h"

enum { MAX_DIGITS = 20 };

/* Returns the length of the placeholder (%d or %Nd) at the start of `text`, or 0 if there is
 * none. */
static size_t placeholder_length(const char *text) {
    const size_t digits = text[0] == '%' ? strspn(text + 1, "0123456789") : 0;
    return text[0] == '%' && text[1 + digits] == 'd' ? digits + 2 : 0;
}

static bool parse_placeholder(const char *name, const char *placeholder, FileSequence *sequence,
                              WispError *error) {
    if (sequence->has_placeholder)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: the name has two places for a number; keep one, and write %%%% for a "
                         "percent sign",
                         name);
    const long digits = strtol(placeholder + 1, NULL, 10);
    if ((placeholder[1] != 'd' && placeholder[1] != '0') || digits > MAX_DIGITS)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: a number's place is %%d, or like %%04d with at most %d digits", name,
                         MAX_DIGITS);
    sequence->has_placeholder = true;
    sequence->digits = (int)digits;
    return true;
}

bool file_sequence_parse(const char *name, FileSequence *sequence, WispError *error) {
    *sequence = (FileSequence){0};
    if (strlen(name) >= PATH_MAX)
        return error_set(error, WISP_BAD_INPUT, "%.60s…: this path is too long", name);
    const char *const file = path_basename(name);
    char *to = sequence->before;
    for (const char *from = name; *from;) {
        const size_t placeholder = from >= file ? placeholder_length(from) : 0;
        if (!placeholder) {
            *to++ = *from;
            from += from[0] == '%' && from[1] == '%' ? 2 : 1;
        } else if (parse_placeholder(name, from, sequence, error)) {
            to = sequence->after;
            from += placeholder;
        } else {
            return false;
        }
    }
    return true;
}

SequencePath file_sequence_path(const FileSequence *sequence, int64_t number) {
    SequencePath path;
    text_format(path.text, sizeof path.text, "%s%0*lld%s", sequence->before, sequence->digits,
                (long long)number, sequence->after);
    return path;
}

/* Returns whether `file` belongs to the sequence, and sets its number. The suffix is cut off first,
 * because it may start with digits. */
static bool number_in_name(const FileSequence *sequence, const char *file, int64_t *number) {
    const int before = (int)strlen(path_basename(sequence->before));
    const int length = (int)strlen(file) - before - (int)strlen(sequence->after);
    if (length < 1)
        return false;
    ShortText digits;
    text_format(digits.text, sizeof digits.text, "%.*s", length, file + before);
    *number = strtoll(digits.text, NULL, 10);
    return strcmp(path_basename(file_sequence_path(sequence, *number).text), file) == 0;
}

static bool range_contains(NumberRange numbers, int64_t n) {
    return n == numbers.last ||
           (n >= numbers.first && n < numbers.last && (n - numbers.first) % numbers.every == 0);
}

/* Lists the folder instead of trying each number, since there may be far more numbers than
 * files. */
bool file_sequence_for_each(const FileSequence *sequence, NumberRange numbers,
                            SequenceVisitor *visit, const void *data, WispError *error) {
    const Path path = path_dirname(sequence->before);
    DIR *folder = opendir(path.text);
    if (!folder)
        return error_set(error, WISP_BAD_INPUT, "%s: cannot list the folder: %s", path.text,
                         strerror(errno));
    bool ok = true;
    int64_t n = 0;
    for (const struct dirent *entry; ok && (entry = readdir(folder));)
        if (number_in_name(sequence, entry->d_name, &n) && range_contains(numbers, n))
            ok = visit(file_sequence_path(sequence, n).text, n, data, error);
    closedir(folder);
    return ok;
}

/* Formatting and parsing text, independent of the locale. */
#ifndef WISP_BASE_TEXT_H
#define WISP_BASE_TEXT_H

#include <stddef.h>

#include "base/error.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A short string that is returned by value, for use as a printf argument: text_of_bytes(n).text. */
typedef struct {
    char text[80];
} ShortText;

/* As snprintf, where truncation is acceptable. text_append adds to the end of `text`. */
void text_format(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
void text_append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

/* Replaces control characters by spaces, so that a user's text stays on one line. */
void text_to_one_line(char *text);

/* Whether the first `length` characters of `text` are the lower-case `word`, in either case. */
bool text_is_word(const char *text, size_t length, const char *word);

/* Whether `text` ends in the lower-case `ending`, in either case. */
bool text_ends_with(const char *text, const char *ending);

/* Whether all of `text` is a decimal number. It may overflow to infinity. */
bool text_to_number(const char *text, double *number);

ShortText text_of_number(double number);      /* the fewest digits that read back the same */
ShortText text_of_bytes(double bytes);        /* "1.5 GiB" */
ShortText text_of_grid(const WispGrid *grid); /* "64×96×64" */

/* Suggests a correction for a misspelt word. Set `word`, pass each candidate to
 * suggestion_consider, and then call suggestion_hint. */
typedef struct {
    const char *word;
    const char *nearest;
    int distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
ShortText
suggestion_hint(const Suggestion *suggestion); /* "; did you mean 'radius'?", or nothing */

#endif

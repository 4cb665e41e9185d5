#include "base/text.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_format(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
}

void text_append(char *text, size_t size, const char *format, ...) {
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

void text_to_one_line(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = ' ';
}

/* Avoids strncasecmp, which does not match I with i in a Turkish locale. */
bool text_is_word(const char *text, size_t length, const char *word) {
    size_t k = 0;
    while (word[k] && k < length && word[k] == text[k] + (text[k] >= 'A' && text[k] <= 'Z') * ' ')
        k++;
    return k == length && !word[k];
}

bool text_ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), size = strlen(ending);
    return length >= size && text_is_word(text + length - size, size, ending);
}

/* Puts this thread in the C locale, and returns the one to go back to. */
static locale_t enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t before) {
    freelocale(uselocale(before));
}

bool text_to_number(const char *text, double *number) {
    if (text[strspn(text, "0123456789+-.eE")] != '\0') /* strtod would take hex, inf and nan */
        return false;
    const locale_t before = enter_c_locale();
    char *end;
    *number = strtod(text, &end);
    leave_c_locale(before);
    return end != text && *end == '\0';
}

ShortText text_of_number(double number) {
    ShortText result;
    const locale_t before = enter_c_locale();
    for (int digits = 15; digits <= 17; digits++) {
        text_format(result.text, sizeof result.text, "%.*g", digits, number);
        if (strtod(result.text, NULL) == number)
            break;
    }
    leave_c_locale(before);
    return result;
}

ShortText text_of_bytes(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit < COUNT_OF(units) - 1; unit++)
        bytes /= 1024;
    ShortText result;
    const double shown = bytes < 10 ? round(10 * bytes) / 10 : round(bytes);
    text_format(result.text, sizeof result.text, "%s %s", text_of_number(shown).text, units[unit]);
    return result;
}

ShortText text_of_grid(const WispGrid *grid) {
    ShortText result = {""};
    for (int axis = 0; axis < grid->dimensions; axis++)
        text_append(result.text, sizeof result.text, "%s%lld", axis ? "×" : "",
                    (long long)grid->cells[axis]);
    return result;
}

enum { LONGEST_WORD = 40 };

static int least(int a, int b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return (a | ' ') == (b | ' ');
}

/* The Damerau–Levenshtein distance: the fewest insertions, deletions, substitutions and swaps of
 * neighbours that turn a into b. */
static int edit_distance(const char *a, int m, const char *b, int n) {
    int d[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            d[i][j] = least(least(d[i - 1][j], d[i][j - 1]) + 1,
                            d[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = least(d[i][j], d[i - 2][j - 2] + 1);
        }
    return d[m][n];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    const size_t m = strlen(suggestion->word), n = strlen(candidate);
    if (m > LONGEST_WORD || n > LONGEST_WORD)
        return;
    const int distance = edit_distance(suggestion->word, (int)m, candidate, (int)n);
    if (distance <= ((int)n + 1) / 3 && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

ShortText suggestion_hint(const Suggestion *suggestion) {
    ShortText result = {""};
    if (suggestion->nearest)
        text_format(result.text, sizeof result.text, "; did you mean '%s'?", suggestion->nearest);
    return result;
}

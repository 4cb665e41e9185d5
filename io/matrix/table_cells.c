#include "io/matrix/table_cells.h"

#include <math.h>
#include <string.h>

#include "io/decimal.h"
#include "io/reader.h"

#define DIGITS "0123456789"

/* Which marks may stand within a number, because they do not separate cells. */
typedef struct {
    bool comma, space;
} Marks;

/* The end of the 1 in 1 234: a sign and one to three digits, the first of which is not 0. */
static const char *skip_leading_group(const char *text) {
    const char *const digits = text + (*text == '+' || *text == '-');
    const size_t count = strspn(digits, DIGITS);
    return count >= 1 && count <= 3 && *digits != '0' ? digits + count : NULL;
}

/* The three digits that follow a plain, no-break, narrow no-break, thin or figure space, or NULL.
 */
static const char *next_group(const char *text, bool allows_plain_space) {
    static const char *const spaces[] = {" ", "\u00a0", "\u202f", "\u2009", "\u2007"};
    for (int k = !allows_plain_space; k < COUNT_OF(spaces); k++) {
        const size_t length = strlen(spaces[k]);
        if (*text == *spaces[k] && strncmp(text, spaces[k], length) == 0)
            return strspn(text + length, DIGITS) == 3 ? text + length : NULL;
    }
    return NULL;
}

/* Parses a number that may have spaces between its thousands. That style goes with decimal commas,
 * so it is not accepted where commas separate cells. */
static const char *scan_real(const char *text, Marks marks, double *value) {
    const char *end = decimal_scan(text, marks.comma, value);
    if (!end || !marks.comma || !next_group(end, marks.space) || end != skip_leading_group(text))
        return end;
    char joined[128];
    text_format(joined, sizeof joined, "%.*s", (int)(end - text), text);
    for (const char *group; (group = next_group(end, marks.space)); end = group + 3)
        text_append(joined, sizeof joined, "%.3s", group);
    const size_t whole = strlen(joined);
    text_append(joined, sizeof joined, "%.*s", (int)strspn(end, DIGITS ".,+-eEdD"), end);
    const char *const stop = decimal_scan(joined, true, value);
    return strlen(joined) + 1 < sizeof joined ? end + (stop - joined - whole) : NULL;
}

/* Skips the imaginary unit, which is i, j or Julia's im. Returns NULL if there is none. */
static const char *scan_unit(const char *text) {
    if (!text || ((*text | ' ') != 'i' && (*text | ' ') != 'j'))
        return NULL;
    return text + 1 + (text[0] == 'i' && text[1] == 'm');
}

/* "+2i", " + 2i", or "+-2j" as NumPy once wrote it. Not " +2i", which is a cell of its own. */
static const char *scan_imaginary(const char *text, Marks marks, double *value) {
    const char *const sign = skip_blanks(text);
    if ((*sign != '+' && *sign != '-') || (sign > text && !is_blank(sign[1])))
        return NULL;
    double size = 0;
    const char *const end = scan_unit(scan_real(skip_blanks(sign + 1), marks, &size));
    if (end)
        *value = *sign == '-' ? -size : size;
    return end;
}

/* Brackets go only around complex values: accountants write −5 as (5). */
static const char *scan_value(const char *text, Marks marks, Cell *cell) {
    const bool bracketed = *text == '(';
    const char *const real = scan_real(text + bracketed, marks, &cell->value[0]);
    if (!real)
        return NULL;
    const char *end = scan_unit(real);
    if (end) {
        cell->value[1] = cell->value[0];
        cell->value[0] = 0;
    } else {
        end = scan_imaginary(real, marks, &cell->value[1]);
    }
    cell->is_complex = end != NULL;
    if (bracketed)
        return end && *end == ')' ? end + 1 : NULL;
    return end ? end : real;
}

static bool ends_cell(const char *text, char separator) {
    const char next = *skip_blanks(text);
    return next == '\0' || (is_blank(separator) ? is_blank(*text) : next == separator);
}

/* Skips the blanks that are not separators. */
static const char *skip_padding(const char *text, char separator) {
    return separator == '\t' ? text + strspn(text, " ") : skip_blanks(text);
}

Cell cell_take(const char **line, char separator) {
    const char *const start = skip_padding(*line, separator);
    const char *const quote = *start == '"' ? strchr(start + 1, '"') : NULL;
    const bool quoted = quote && ends_cell(quote + 1, separator);
    Cell cell = {.text = quoted ? skip_blanks(start + 1) : start};
    const Marks marks = {quoted || separator != ',', quoted || separator != ' '};
    const char *end = scan_value(cell.text, marks, &cell);
    cell.is_number = end && (quoted ? skip_blanks(end) == quote : ends_cell(end, separator));
    if (!cell.is_number && quoted)
        end = quote;
    else if (!cell.is_number)
        end = start + strcspn(start, separator == ' ' ? BLANKS : (const char[]){separator, '\0'});
    cell.length = (size_t)(end - cell.text);
    cell.is_number = cell.is_number && isfinite(cell.value[0]) && isfinite(cell.value[1]);
    const char *const next = skip_padding(quoted ? quote + 1 : end, separator);
    *line = *next ? next + (*next == separator) : NULL;
    return cell;
}

/* Recognises a letter of any alphabet by its first byte. In UTF-8, signs such as − and € begin with
 * C2 or E2, and full-width digits with EF. */
static bool begins_letter(char c) {
    const unsigned char byte = (unsigned char)c;
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || (byte > 0xc2 && byte < 0xef && byte != 0xe2);
}

/* Also accepts the full-width digits of East Asian keyboards, U+FF10 to U+FF19. */
static bool begins_digit(const char *text) {
    return is_digit(*text) || (strncmp(text, "\xef\xbc", 2) == 0 &&
                               (unsigned char)text[2] >= 0x90 && (unsigned char)text[2] <= 0x99);
}

/* Recognises the markers that programs and spreadsheets write for a missing value. */
static bool begins_with_missing_value(const char *text) {
    static const char *const markers[] = {"nan",   "inf",     "infinity", "na",      "n/a",
                                          "null",  "none",    "#n/a",     "#div/0!", "#num!",
                                          "#ref!", "#value!", "#name?"};
    text += strspn(text, "(+-");
    for (int k = 0; k < COUNT_OF(markers); k++) {
        const size_t n = strlen(markers[k]);
        if (text_is_word(text, n, markers[k]) && !begins_letter(text[n]))
            return true;
    }
    return false;
}

bool cell_is_data(Cell cell) {
    if (cell.length > 0 && begins_with_missing_value(cell.text))
        return true;
    bool after_letter = false;
    for (size_t k = 0; k < cell.length && !is_blank(cell.text[k]); k++) {
        if (begins_digit(cell.text + k) && (!after_letter || cell.text[k - 1] == '.')) /* $5, l.5 */
            return true;
        after_letter |= begins_letter(cell.text[k]);
    }
    return false;
}

bool cell_may_be_grouped(Cell cell) {
    const char *const comma = skip_leading_group(cell.text);
    return comma && *comma == ',' && strspn(comma + 1, DIGITS) == 3 &&
           comma + 4 == cell.text + cell.length;
}

const char *cell_thousands(Cell cell) {
    const char *const space = skip_leading_group(cell.text);
    return space ? next_group(space, true) : NULL;
}

/* The % of 50% starts no comment. Nor does a spreadsheet's #N/A, whose row would silently
 * vanish. */
static bool begins_comment(const char *line, const char *at) {
    if (*at == '%')
        return at == line || (is_blank(at[-1]) && begins_letter(*skip_blanks(at + 1)));
    return (at == line || is_blank(at[-1])) && !begins_with_missing_value(at);
}

bool cells_trim(char *line) {
    char *end = line + strcspn(line, "#%");
    while (*end && !begins_comment(line, end))
        end += 1 + strcspn(end + 1, "#%");
    bool is_padded = false;
    for (; end > line && strchr(",;" BLANKS, end[-1]); end--)
        is_padded |= end[-1] != ' ';
    *end = '\0';
    return is_padded;
}

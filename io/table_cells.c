#include "io/table_cells.h"

#include <math.h>
#include <string.h>

#include "io/decimal.h"
#include "io/reader.h"

/* What follows i, j or Julia's im, or NULL. */
static const char *scan_unit(const char *text) {
    if (!text || ((*text | ' ') != 'i' && (*text | ' ') != 'j'))
        return NULL;
    return text + 1 + (text[0] == 'i' && text[1] == 'm');
}

/* "+2i", " + 2i", or "+-2j" as NumPy once wrote it. Not " +2i", which is a cell of its own. */
static const char *scan_imaginary(const char *text, bool comma, double *value) {
    const char *const sign = skip_blanks(text);
    if ((*sign != '+' && *sign != '-') || (sign > text && !is_blank(sign[1])))
        return NULL;
    double size = 0;
    const char *const end = scan_unit(decimal_scan(skip_blanks(sign + 1), comma, &size));
    if (end)
        *value = *sign == '-' ? -size : size;
    return end;
}

/* Brackets go only around complex values: accountants write −5 as (5). */
static const char *scan_value(const char *text, bool comma, Cell *cell) {
    const bool bracketed = *text == '(';
    const char *const real = decimal_scan(text + bracketed, comma, &cell->value[0]);
    if (!real)
        return NULL;
    const char *end = scan_unit(real);
    if (end) {
        cell->value[1] = cell->value[0];
        cell->value[0] = 0;
    } else {
        end = scan_imaginary(real, comma, &cell->value[1]);
    }
    cell->is_complex = end != NULL;
    if (bracketed)
        return end && *end == ')' ? end + 1 : NULL;
    return end ? end : real;
}

static bool ends_cell(const char *text, char separator) {
    const char next = *skip_blanks(text);
    return next == '\0' || (separator == ' ' ? is_blank(*text) : next == separator);
}

Cell cell_take(const char **line, char separator) {
    const char *const start = skip_blanks(*line);
    const char *const quote = *start == '"' ? strchr(start + 1, '"') : NULL;
    const bool quoted = quote && ends_cell(quote + 1, separator);
    Cell cell = {.text = quoted ? skip_blanks(start + 1) : start};
    const char *end = scan_value(cell.text, quoted || separator != ',', &cell);
    cell.is_number = end && (quoted ? skip_blanks(end) == quote : ends_cell(end, separator));
    if (!cell.is_number && quoted)
        end = quote;
    else if (!cell.is_number)
        end = start + strcspn(start, separator == ' ' ? BLANKS : (const char[]){separator, '\0'});
    cell.length = (size_t)(end - cell.text);
    cell.is_number = cell.is_number && isfinite(cell.value[0]) && isfinite(cell.value[1]);
    const char *const next = skip_blanks(quoted ? quote + 1 : end);
    *line = *next ? next + (separator != ' ') : NULL;
    return cell;
}

/* Of any alphabet. In UTF-8, signs such as − and € begin with C2 or E2, and wide digits with EF. */
static bool begins_letter(char c) {
    const unsigned char byte = (unsigned char)c;
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || (byte > 0xc2 && byte < 0xef && byte != 0xe2);
}

/* How programs and spreadsheets mark a value that they lack. */
static bool begins_with_gap(const char *text) {
    static const char *const gaps[] = {"nan",   "inf",     "infinity", "na",      "n/a",
                                       "null",  "none",    "#n/a",     "#div/0!", "#num!",
                                       "#ref!", "#value!", "#name?"};
    text += strspn(text, "(+-");
    for (int k = 0; k < COUNT_OF(gaps); k++) {
        const size_t n = strlen(gaps[k]);
        if (text_is_word(text, n, gaps[k]) && !begins_letter(text[n]))
            return true;
    }
    return false;
}

bool cell_is_data(Cell cell) {
    if (cell.length > 0 && begins_with_gap(cell.text))
        return true;
    bool after_letter = false;
    for (size_t k = 0; k < cell.length && !is_blank(cell.text[k]); k++) {
        if (is_digit(cell.text[k]) && (!after_letter || cell.text[k - 1] == '.')) /* $5, l.5 */
            return true;
        after_letter |= begins_letter(cell.text[k]);
    }
    return false;
}

bool cell_may_be_grouped(Cell cell) {
    const char *const digits = cell.text + strspn(cell.text, "+-");
    const size_t lead = strspn(digits, "0123456789");
    return lead >= 1 && lead <= 3 && *digits != '0' && digits[lead] == ',' &&
           strspn(digits + lead + 1, "0123456789") == 3 &&
           digits + lead + 4 == cell.text + cell.length;
}

/* Not the % of 50%, nor a spreadsheet's #N/A, whose row would vanish unseen. */
static bool begins_comment(const char *line, const char *at) {
    if (*at == '%')
        return at == line || (is_blank(at[-1]) && begins_letter(*skip_blanks(at + 1)));
    return (at == line || is_blank(at[-1])) && !begins_with_gap(at);
}

void cells_trim(char *line) {
    char *end = line + strcspn(line, "#%");
    while (*end && !begins_comment(line, end))
        end += 1 + strcspn(end + 1, "#%");
    while (end > line && strchr(",;" BLANKS, end[-1]))
        end--;
    *end = '\0';
}

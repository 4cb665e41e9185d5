#include "io/matrix/table.h"

#include <math.h>
#include <string.h>

#include "io/matrix/layout.h"
#include "io/matrix/market.h"
#include "io/matrix/table_builder.h"

static const char separators[] = {[COMMA] = ',', [SEMICOLON] = ';', [TAB] = '\t', [BLANK] = ' '};

static Mark mark(const Table *t, const char *text, size_t length) {
    return (Mark){t->r->line, excerpt(text, length)};
}

static Tally tally(const char *line, int separator) {
    Tally sum = {0};
    for (; line; sum.cells++) {
        const Cell cell = cell_take(&line, separators[separator]);
        sum.data += cell_is_data(cell);
        sum.numbers += cell.is_number;
    }
    return sum;
}

/* Counts those of `blanks` that indent the line. The reader has skipped them, but they still
 * precede the line in its buffer. */
static int64_t count_indenting(const Table *t, const char *line, const char *blanks) {
    int64_t count = 0;
    for (; line > (const char *)t->r->window.data && is_blank(line[-1]); line--)
        count += strchr(blanks, line[-1]) != NULL;
    return count;
}

static Title title_of(const Table *t, const char *line) {
    Title title = {.mark = mark(t, line, strlen(line)), .tabs = count_indenting(t, line, "\t")};
    title.has_tabs = strchr(line, '\t') != NULL;
    for (int s = 0; s < SEPARATORS; s++)
        title.tallies[s] = tally(line, s == TAB && !title.has_tabs ? BLANK : s);
    return title;
}

static bool keep_title(Table *t, const Title *title) {
    if (t->title_count > 0 && t->titles[t->title_count - 1].has_corner)
        return refuse_corner(t, &t->titles[t->title_count - 1]);
    if (t->title_count == MAX_TITLES)
        return reader_fail(t->r, "there is no row of numbers yet; begin lines of text with '#'");
    t->titles[t->title_count++] = *title;
    return true;
}

/* Picks the separator that yields the most numbers. Returns whether every cell is then a number. */
static bool choose_separator(Table *t, const char *line, const Title *title) {
    const int blank = title->has_tabs ? TAB : BLANK;
    const int choices[] = {COMMA, strchr(line, ';') ? SEMICOLON : COMMA, blank};
    int64_t most = -1;
    for (int k = 0; k < COUNT_OF(choices); k++) {
        const Tally sum = title->tallies[choices[k]];
        if (sum.numbers > most || sum.numbers == sum.cells) {
            most = sum.numbers;
            t->separator = choices[k];
        }
        if (sum.numbers == sum.cells)
            return true;
    }
    return false;
}

static bool begins_with_word(const char *line) {
    Cell cell = cell_take(&line, ' ');
    const size_t length = strcspn(cell.text, ",;");
    cell.length = length < cell.length ? length : cell.length;
    return !cell_is_data(cell);
}

static bool make_complex(Table *t) {
    const size_t count = t->values.size / sizeof(double);
    if (count > 0 && !reader_extend(t->r, &t->values, t->values.size))
        return false;
    double *const values = t->values.data;
    for (size_t k = count; k-- > 0;) {
        values[2 * k] = values[k];
        values[2 * k + 1] = 0;
    }
    t->is_complex = true;
    return true;
}

static bool check_decimal_mark(Table *t, Cell cell) {
    t->has_point = t->has_point || memchr(cell.text, '.', cell.length);
    if (memchr(cell.text, ',', cell.length)) {
        if (!t->first_comma.line)
            t->first_comma = mark(t, cell.text, cell.length);
        t->has_sure_comma |= t->separator == SEMICOLON || !cell_may_be_grouped(cell);
    }
    return !t->has_point || !t->first_comma.line ||
           reader_fail(t->r,
                       "some numbers have a point and some a comma, as '%s' on line %lld does; "
                       "use one decimal mark, and none between thousands",
                       t->first_comma.text.text, (long long)t->first_comma.line);
}

static void note_thousands(Table *t, Cell cell) {
    const char *const group = cell_thousands(cell);
    if (!group || group[-1] != ' ')
        return;
    const bool is_split = group > cell.text + cell.length;
    if (t->separator != (is_split ? BLANK : TAB))
        return;
    if (!t->first_thousands.line)
        t->first_thousands =
            mark(t, cell.text, (size_t)(group - cell.text) + strcspn(group, BLANKS));
    t->rows_with_thousands += t->line_of_thousands != t->r->line;
    t->line_of_thousands = t->r->line;
    t->has_padded_thousands |= *group == '0';
}

static bool add_cell(Table *t, Cell cell, int64_t column) {
    if (!cell.is_number && cell.length == 0)
        return refuse_empty(t, column);
    if (!cell.is_number)
        return reader_fail(t->r, "column %lld is '%s', which is not a finite number%s",
                           (long long)column, excerpt(cell.text, cell.length).text,
                           cell_thousands(cell) ? "; write no spaces between thousands"
                           : t->rows == 0       ? "; if the line is a title, begin it with '#'"
                                                : "");
    labels_update(&t->header, cell, t->rows);
    labels_update(&t->index, cell, column - 1);
    if (is_blank(separators[t->separator]))
        note_thousands(t, cell);
    if (!check_decimal_mark(t, cell) || (cell.is_complex && !t->is_complex && !make_complex(t)))
        return false;
    const size_t size = (t->is_complex ? 2 : 1) * sizeof(double);
    void *const to = reader_extend(t->r, &t->values, size);
    return to && memcpy(to, cell.value, size);
}

/* Leading tabs that all rows share are indentation. Any further ones mark empty cells. */
static bool check_indentation(Table *t, const char *line) {
    const int64_t tabs = count_indenting(t, line, "\t");
    if (t->rows == 0)
        t->tabs = tabs;
    if (tabs == t->tabs || (t->separator != TAB && t->cols > 1))
        return true;
    if (tabs < t->tabs)
        reader_at_mark(t, &t->first_row);
    t->separator = TAB;
    return refuse_empty(t, 1);
}

static const char *advice_on_width(const Table *t, int64_t cols) {
    if (t->first_thousands.line)
        return "; write no spaces between thousands";
    if (t->separator == COMMA && cols + t->cols == 3)
        return "; in a single column, write decimal points, not commas";
    if (!t->header.is_data && t->rows == 2 && cols == t->cols + 1)
        return "; if they start with labels, save without them";
    return cols < t->cols ? "; write 0 for each zero" : "";
}

static bool add_row(Table *t, const char *line) {
    if (!check_indentation(t, line))
        return false;
    int64_t cols = 0;
    for (const char *rest = line; rest;)
        if (!add_cell(t, cell_take(&rest, separators[t->separator]), ++cols))
            return false;
    if (t->rows++ == 0) {
        t->cols = cols;
        t->first_row = mark(t, line, strlen(line));
        t->is_delimited = t->separator != BLANK && !strstr(line, ", ") && !strstr(line, "; ");
    }
    if (cols != t->cols)
        return reader_fail(t->r, "this row has %lld value%s, but the one on line %lld has %lld%s",
                           (long long)cols, cols == 1 ? "" : "s", (long long)t->first_row.line,
                           (long long)t->cols, advice_on_width(t, cols));
    t->has_sure_pair = t->has_sure_pair || t->separator != COMMA || cols != 2 ||
                       tally(line, SEMICOLON).numbers != 1;
    return true;
}

/* A line above the first row is a title if it begins with a word, and a header above row labels if
 * it begins with an empty cell. Any other line is the first row. */
static bool add_leading_line(Table *t, const char *line) {
    Title title = title_of(t, line);
    const char *const corner = labels_corner(line);
    const bool is_numbered = corner && labels_fill_line(corner + 1, *corner);
    if (!is_numbered && choose_separator(t, line, &title)) {
        if (count_indenting(t, line, BLANKS) > 0 && labels_fill_line(line, ' '))
            t->indented_labels = title;
        return add_row(t, line);
    }
    if (!corner)
        return begins_with_word(line) ? keep_title(t, &title) : add_row(t, line);
    const int separator = *corner == ',' ? COMMA : *corner == ';' ? SEMICOLON : TAB;
    title.tallies[separator] = tally(corner + 1, separator);
    title.has_corner = true;
    return is_numbered || title.tallies[separator].data == 0 ? keep_title(t, &title)
                                                             : refuse_corner(t, &title);
}

/* In a blank-separated table, the empty cell before a header 0 1 2 … looks like indentation. The
 * next row reveals the header if it is not indented and has one more cell, its label. */
static bool shows_first_row_as_header(const Table *t, const char *line) {
    return t->rows == 1 && t->indented_labels.mark.line && count_indenting(t, line, BLANKS) == 0 &&
           tally(line, BLANK).numbers == t->cols + 1;
}

static bool make_first_row_a_header(Table *t) {
    Title header = t->indented_labels;
    header.has_corner = true;
    t->indented_labels = (Title){0};
    t->rows = t->cols = 0;
    t->values.size = 0;
    return keep_title(t, &header);
}

static bool add_line(Table *t, char *line) {
    if (market_is_banner(line))
        return reader_fail(t->r, "only comments may stand above a Matrix Market banner");
    const bool is_padded = cells_trim(line);
    if (!*line)
        return true;
    if (t->rows == 0)
        t->is_padded = is_padded;
    if (shows_first_row_as_header(t, line) && !make_first_row_a_header(t))
        return false;
    return t->rows == 0 ? add_leading_line(t, line) : add_row(t, line);
}

bool table_read(Reader *r, char *line, WispMatrix *A) {
    Table t = {.r = r};
    while (line && add_line(&t, line))
        line = reader_line(r);
    *A = (WispMatrix){.is_complex = t.is_complex, .values = t.values.data};
    if (t.rows == 0)
        return reader_fail(r, r->line ? "the file has no row of numbers" : "the file is empty");
    if (!reader_ok(r))
        return false;
    table_resolve(&t);
    r->line = 0;
    const uint64_t shape[] = {(uint64_t)t.rows, (uint64_t)t.cols};
    return reader_ok(r) && matrix_set_shape(r, 2, shape, A) && matrix_to_column_major(r, A);
}

/* A whole number gets a point, or "1,5" could be taken for one and a half. */
static void write_number(gzFile out, double number) {
    const ShortText digits = text_of_number(number);
    gzputs(out, digits.text);
    if (!strpbrk(digits.text, ".en"))
        gzputs(out, ".0");
}

void table_write(gzFile out, const WispMatrix *T, char separator) {
    for (int64_t i = 0; i < T->cols; i++)
        for (int64_t j = 0; j < T->rows; j++) {
            const double *const value = T->values + (j + i * T->rows) * host_matrix_parts(T);
            write_number(out, value[0]);
            if (T->is_complex) {
                gzputc(out, signbit(value[1]) ? '-' : '+');
                write_number(out, fabs(value[1]));
                gzputc(out, 'j');
            }
            gzputc(out, j + 1 < T->rows ? separator : '\n');
        }
}

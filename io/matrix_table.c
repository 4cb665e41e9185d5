#include "io/matrix_table.h"

#include <math.h>
#include <string.h>

#include "io/matrix_layout.h"
#include "io/matrix_market.h"
#include "io/table_cells.h"

/* In the order in which they are tried on the first row of numbers. */
static const char separators[] = ",; ";
enum { COMMA, SEMICOLON, BLANK, SEPARATORS, MOST_TITLES = 32 };

/* A line as one separator splits it. */
typedef struct {
    int64_t cells, data, numbers;
} Tally;

/* A piece of the file to come back to; `line` is 0 if there is none. */
typedef struct {
    int64_t line;
    Phrase text;
} Mark;

/* A line above the numbers. Whether it is a damaged row shows only once their width is known. */
typedef struct {
    Mark mark;
    Tally tallies[SEPARATORS];
} Title;

typedef struct {
    Reader *r;
    int separator;
    int64_t rows, cols;
    bool is_complex;
    Buffer values; /* by rows */
    Title titles[MOST_TITLES];
    int title_count;
    Mark first_row, first_comma;
    bool has_point, has_sure_comma; /* within numbers; a sure comma cannot be parting thousands */
    bool has_sure_pair;             /* a row that cannot be one number with a decimal comma */
} Table;

static Mark mark(const Table *t, const char *text, size_t length) {
    return (Mark){t->r->line, excerpt(text, length)};
}

/* The reader, with its messages pointing at the mark. */
static Reader *back_at(const Table *t, const Mark *place) {
    t->r->line = place->line;
    return t->r;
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

static bool keep_title(Table *t, const char *line, const Title *title) {
    if (strchr(",;", line[strncmp(line, "\"\"", 2) == 0 ? 2 : 0]))
        return reader_fail(t->r,
                           "column 1 is empty; write 0 for a zero, or if the column holds row "
                           "labels, save without them (in pandas, index=False and header=False)");
    if (t->title_count == MOST_TITLES)
        return reader_fail(t->r, "there is no row of numbers yet; begin lines of text with '#'");
    t->titles[t->title_count++] = *title;
    return true;
}

/* A title begins with a word. Any other line is the first row, and is to be split by the separator
 * that makes the most of it. */
static bool is_title(Table *t, const char *line, Title *title) {
    *title = (Title){.mark = mark(t, line, strlen(line))};
    int64_t most = -1;
    for (int s = 0; s < SEPARATORS; s++) {
        const Tally sum = title->tallies[s] = tally(line, s);
        if (sum.numbers > most || sum.numbers == sum.cells) {
            most = sum.numbers;
            t->separator = s;
        }
        if (sum.numbers == sum.cells)
            return false;
    }
    const char *first = line;
    Cell cell = cell_take(&first, ' ');
    const size_t length = strcspn(cell.text, ",;");
    cell.length = length < cell.length ? length : cell.length;
    return !cell_is_data(cell);
}

static bool is_damaged_row(const Table *t, const Title *title) {
    const Tally sum = title->tallies[t->separator];
    if (t->cols == 1 && title->tallies[BLANK].numbers > 0)
        return true;
    return sum.data > 0 &&
           (sum.cells == t->cols || sum.data >= t->cols || 2 * sum.data > sum.cells);
}

/* R and pandas number the rows, in a first column that the header leaves unnamed. */
static bool has_row_labels(const Table *t, const Title *header) {
    const double *const values = t->values.data;
    const int64_t step = t->cols * (t->is_complex ? 2 : 1);
    if (t->cols < 3 || t->rows < 2 || header->tallies[t->separator].cells != t->cols - 1)
        return false;
    for (int64_t i = 0; i < t->rows; i++)
        if (values[i * step] != (double)(i + (values[0] == 1)))
            return false;
    return true;
}

static void judge_titles(Table *t) {
    for (int k = 0; k < t->title_count; k++)
        if (is_damaged_row(t, &t->titles[k]))
            reader_fail(back_at(t, &t->titles[k].mark),
                        "'%s' mixes words and numbers; mend it if it is a row, or begin it with "
                        "'#' if it is a title",
                        t->titles[k].mark.text.text);
    const Title *const header = &t->titles[t->title_count - 1];
    if (has_row_labels(t, header))
        reader_fail(back_at(t, &header->mark),
                    "the first column has no name and counts the rows; save the table without "
                    "row labels, or begin this line with '#' if it is a title");
    t->has_sure_pair |= header->tallies[COMMA].cells == 2;
    if (t->title_count == 1)
        reader_note(back_at(t, &t->titles[0].mark), "skipped '%s' as a title or header",
                    t->titles[0].mark.text.text);
    else
        reader_note(back_at(t, &t->titles[0].mark), "skipped %d title or header lines, from '%s'",
                    t->title_count, t->titles[0].mark.text.text);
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

static bool keeps_one_point(Table *t, Cell cell) {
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

static bool add_cell(Table *t, Cell cell, int64_t column) {
    if (!cell.is_number && cell.length == 0)
        return reader_fail(t->r, "column %lld is empty; write 0 for a zero", (long long)column);
    if (!cell.is_number)
        return reader_fail(t->r, "column %lld is '%s', which is not a finite number%s",
                           (long long)column, excerpt(cell.text, cell.length).text,
                           t->rows == 0 ? "; if the line is a title, begin it with '#'" : "");
    if (!keeps_one_point(t, cell) || (cell.is_complex && !t->is_complex && !make_complex(t)))
        return false;
    const size_t size = (t->is_complex ? 2 : 1) * sizeof(double);
    void *const to = reader_extend(t->r, &t->values, size);
    return to && memcpy(to, cell.value, size);
}

static bool add_row(Table *t, const char *line) {
    int64_t cols = 0;
    for (const char *rest = line; rest;)
        if (!add_cell(t, cell_take(&rest, separators[t->separator]), ++cols))
            return false;
    if (t->rows++ == 0) {
        t->cols = cols;
        t->first_row = mark(t, line, strlen(line));
    }
    if (cols != t->cols)
        return reader_fail(t->r, "this row has %lld value%s, but the one on line %lld has %lld%s",
                           (long long)cols, cols == 1 ? "" : "s", (long long)t->first_row.line,
                           (long long)t->cols,
                           t->separator == COMMA && cols + t->cols == 3
                               ? "; in a single column, write decimal points, not commas"
                               : "");
    t->has_sure_pair = t->has_sure_pair || t->separator != COMMA || cols != 2 ||
                       tally(line, SEMICOLON).numbers != 1;
    return true;
}

/* pandas heads unnamed columns 0, 1, 2, …, which only its author can tell from a row. */
static void note_numbered_columns(const Table *t) {
    const double *const values = t->values.data;
    for (int64_t j = 0; j < t->cols; j++)
        if (values[j * (t->is_complex ? 2 : 1)] != (double)j)
            return;
    if (t->title_count == 0 && t->cols > 1 && t->rows == t->cols + 1)
        reader_note(back_at(t, &t->first_row),
                    "took '%s' as a row; if it numbers the columns, begin it with '#'",
                    t->first_row.text.text);
}

static void judge_commas(Table *t) {
    if (t->first_comma.line && !t->has_sure_comma)
        reader_fail(back_at(t, &t->first_comma),
                    "the comma in '%s' may mark decimals or thousands; write a point or nothing",
                    t->first_comma.text.text);
    else if (!t->has_sure_pair && t->rows == 2)
        reader_note(back_at(t, &t->first_row), "took '%s' as two values, since that makes a square",
                    t->first_row.text.text);
    else if (!t->has_sure_pair)
        reader_fail(back_at(t, &t->first_row),
                    "'%s' may be two values or one with a decimal comma; put a space after the "
                    "comma for two, or write decimal points for one",
                    t->first_row.text.text);
}

static bool add_line(Table *t, char *line) {
    if (market_is_banner(line))
        return reader_fail(t->r, "only comments may stand above a Matrix Market banner");
    cells_trim(line);
    if (!*line)
        return true;
    Title title;
    return t->rows == 0 && is_title(t, line, &title) ? keep_title(t, line, &title)
                                                     : add_row(t, line);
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
    if (t.title_count > 0)
        judge_titles(&t);
    judge_commas(&t);
    note_numbered_columns(&t);
    r->line = 0;
    const uint64_t shape[] = {(uint64_t)t.rows, (uint64_t)t.cols};
    return reader_ok(r) && arrange_shape(r, 2, shape, A) && arrange_rows(r, A);
}

/* A whole number gets a point, or "1,5" could be taken for one and a half. */
static void write_number(gzFile out, double number) {
    const Phrase digits = text_of_number(number);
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

#include "io/matrix/table_builder.h"

#include <string.h>

static bool is_damaged_row(const Table *t, const Title *title) {
    const Tally sum = title->tallies[t->separator];
    if (t->cols == 1 && title->tallies[BLANK].numbers > 0)
        return true;
    return sum.data > 0 &&
           (sum.cells == t->cols || sum.data >= t->cols || 2 * sum.data > sum.cells);
}

/* Returns whether the first column numbers the rows, from 0 as in pandas or from 1 as in R. */
static bool first_column_counts(const Table *t) {
    const double *const values = t->values.data;
    const int64_t step = t->cols * (t->is_complex ? 2 : 1);
    for (int64_t i = 0; i < t->rows; i++)
        if (values[i * step] != (double)(i + (values[0] == 1)))
            return false;
    return true;
}

static void drop_first_column(Table *t) {
    const size_t size = (t->is_complex ? 2 : 1) * sizeof(double), row = (size_t)--t->cols * size;
    char *const values = t->values.data;
    for (size_t i = 0; i < (size_t)t->rows; i++)
        memmove(values + i * row, values + i * (row + size) + size, row);
    t->index.is_data = true;
}

/* A header that names every column but the first stands above row labels. They are dropped if it
 * leaves an empty cell for them and they count the rows. */
static void resolve_first_column(Table *t, const Title *header) {
    const int64_t names = header->tallies[t->separator].cells;
    const bool lacks_one = names == t->cols - 1;
    if (header->has_corner || (t->separator == TAB && lacks_one && header->tabs > t->tabs)) {
        if (!lacks_one || !first_column_counts(t)) {
            refuse_corner(t, header);
            return;
        }
        drop_first_column(t);
        reader_note(reader_at_mark(t, &header->mark),
                    "skipped the first column, which numbers the rows");
    } else if (lacks_one && t->cols > 2 && t->rows > 1 && first_column_counts(t)) {
        reader_fail(reader_at_mark(t, &header->mark),
                    "the first column has no name and counts the rows; save the table without "
                    "row labels, or begin this line with '#' if it is a title");
    }
    t->header.is_data |= names == t->cols;
    t->index.is_data |= names == t->cols;
}

/* Empty cells at the end of every row are padding, unless the header names their column. */
static void resolve_last_column(Table *t, const Title *header) {
    const bool names_columns = t->separator == TAB ? header->has_tabs : t->separator != BLANK;
    if (t->is_padded && names_columns &&
        header->tallies[t->separator].cells + header->has_corner > t->cols) {
        reader_at_mark(t, &t->first_row);
        refuse_empty(t, t->cols + 1);
    }
}

static void resolve_titles(Table *t) {
    for (int k = 0; k < t->title_count; k++)
        if (!t->titles[k].has_corner && is_damaged_row(t, &t->titles[k]))
            reader_fail(reader_at_mark(t, &t->titles[k].mark),
                        "'%s' mixes words and numbers; fix it if it is a row, or begin it with "
                        "'#' if it is a title",
                        t->titles[k].mark.text.text);
    const Title *const header = &t->titles[t->title_count - 1];
    resolve_last_column(t, header);
    resolve_first_column(t, header);
    t->has_sure_pair |= header->has_corner || header->tallies[COMMA].cells == 2;
    if (t->title_count == 1)
        reader_note(reader_at_mark(t, &t->titles[0].mark), "skipped '%s' as a title or header",
                    t->titles[0].mark.text.text);
    else
        reader_note(reader_at_mark(t, &t->titles[0].mark),
                    "skipped %d title or header lines, from '%s'", t->title_count,
                    t->titles[0].mark.text.text);
}

/* `name` is "row" or "column", `option` is the one of pandas' to_csv that writes it, and `others`
 * counts the rest of the table's rows or columns. */
static void resolve_labels(Table *t, const Labels *labels, const char *name, const char *option,
                           int64_t others) {
    if (labels->is_data || others == 0)
        return;
    const bool is_bare = t->first_row.line == 1;
    const char *const shown[] = {"0", "0, 1", "0, 1, 2", "0, 1, 2, …"};
    const char *const numbers = shown[labels->labels < 4 ? labels->labels - 1 : 3];
    if (labels_are_likely(labels, t->is_delimited, is_bare))
        reader_fail(reader_at_mark(t, &t->first_row),
                    "the first %s is %s, which may be pandas' %s or data; save with %s=False, or "
                    "if it is data, write its 0 as 0.0",
                    name, numbers, option, option);
    else if (is_bare)
        reader_note(reader_at_mark(t, &t->first_row),
                    "took the first %s, %s, as data; if it is pandas' %s, save with %s=False", name,
                    numbers, option, option);
}

/* Between tabs, 1 234 is one number. Between spaces it is two, unless every row has such a pair
 * and a decimal comma or a padding zero makes it look like one. */
static void resolve_thousands(Table *t) {
    const Mark *const first = &t->first_thousands;
    if (first->line && t->separator == TAB)
        reader_note(reader_at_mark(t, first),
                    "took '%s' as one value, since tabs separate the columns", first->text.text);
    else if (t->rows_with_thousands == t->rows && (t->first_comma.line || t->has_padded_thousands))
        reader_fail(reader_at_mark(t, first),
                    "'%s' may be two values or one with a space between thousands; put two spaces "
                    "for two, or none for one",
                    first->text.text);
}

static void resolve_commas(Table *t) {
    if (t->first_comma.line && !t->has_sure_comma)
        reader_fail(reader_at_mark(t, &t->first_comma),
                    "the comma in '%s' may mark decimals or thousands; write a point or nothing",
                    t->first_comma.text.text);
    else if (!t->has_sure_pair && t->rows == 2)
        reader_note(reader_at_mark(t, &t->first_row),
                    "took '%s' as two values, since that makes a square", t->first_row.text.text);
    else if (!t->has_sure_pair)
        reader_fail(reader_at_mark(t, &t->first_row),
                    "'%s' may be two values or one with a decimal comma; put a space after the "
                    "comma for two, or write decimal points for one",
                    t->first_row.text.text);
}

void table_resolve(Table *t) {
    if (t->title_count > 0)
        resolve_titles(t);
    resolve_thousands(t);
    resolve_labels(t, &t->header, "row", "header", t->rows - 1);
    resolve_labels(t, &t->index, "column", "index", t->cols - 1);
    resolve_commas(t);
}

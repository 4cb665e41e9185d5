/* The state of a text table being read: its values, and the evidence for how to interpret them. */
#ifndef WISP_IO_MATRIX_TABLE_BUILDER_H
#define WISP_IO_MATRIX_TABLE_BUILDER_H

#include "io/matrix/table_labels.h"
#include "io/reader.h"

enum { COMMA, SEMICOLON, TAB, BLANK, SEPARATORS, MAX_TITLES = 32 };

/* Counts of a line's cells when it is split at one separator. See cell_is_data for `data`. */
typedef struct {
    int64_t cells, data, numbers;
} Tally;

/* A line number and an excerpt, kept for a later message. `line` is 0 if the mark is unset. */
typedef struct {
    int64_t line;
    ShortText text;
} Mark;

/* A line above the numbers. It may prove to be a damaged row, once the table's width is known. */
typedef struct {
    Mark mark;
    Tally tallies[SEPARATORS];
    int64_t tabs;    /* in its indentation */
    bool has_tabs;   /* between its cells */
    bool has_corner; /* it starts with an empty cell, as a header above row labels does */
} Title;

typedef struct {
    Reader *r;
    int separator, title_count;
    int64_t rows, cols;
    Buffer values; /* by rows */
    Title titles[MAX_TITLES];
    Mark first_row, first_comma;
    Title indented_labels; /* the first row, if it is an indented 0 1 2 … */
    int64_t tabs;          /* in the first row's indentation */
    Labels header, index;  /* the first row and the first column */
    Mark first_thousands;  /* a space that may stand between thousands, as in 1 234 */
    int64_t rows_with_thousands, line_of_thousands; /* the latest such line */
    bool has_padded_thousands;                      /* as in 1 050 */
    bool is_complex;
    bool has_point, has_sure_comma; /* seen in numbers; a sure comma cannot mark thousands */
    bool has_sure_pair;             /* some row cannot be one number with a decimal comma */
    bool is_padded;                 /* the first row ends in empty cells */
    bool is_delimited;              /* by commas, semicolons or tabs with no spaces added */
} Table;

/* Decides what needs the whole table: headers, labels, and the meaning of commas and spaces within
 * numbers. If any of those stays ambiguous, it fails through the reader. */
void table_resolve(Table *t);

/* Returns the reader, set so that its next message points at the mark. */
static inline Reader *reader_at_mark(const Table *t, const Mark *place) {
    t->r->line = place->line;
    return t->r;
}

static inline bool refuse_empty(Table *t, int64_t column) {
    return reader_fail(t->r, "column %lld is empty; write 0 for a zero%s", (long long)column,
                       t->separator == TAB ? ", or use spaces if the tabs only align the values"
                                           : "");
}

static inline bool refuse_corner(Table *t, const Title *title) {
    return reader_fail(reader_at_mark(t, &title->mark),
                       "column 1 is empty; write 0 for a zero, or if the column holds row labels, "
                       "save without them (in pandas, index=False and header=False)");
}

#endif

#include "io/matrix/market.h"

#include <stdlib.h>
#include <string.h>

#include "io/matrix/layout.h"

enum { MATRIX, VECTOR };
enum { COORDINATE, ARRAY };
enum { COMPLEX, PATTERN }; /* the other fields are all read as real */

static const char *const objects[] = {"matrix", "vector", NULL};
static const char *const formats[] = {"coordinate", "array", NULL};
static const char *const fields[] = {"complex", "pattern",          "real", "double",
                                     "integer", "unsigned-integer", NULL};
static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                         NULL};

typedef struct {
    Reader *r;
    int object, format, field, symmetry;
    int64_t rows, cols, count, size_line;
    Buffer indices, values;
    int side;            /* the triangle of the entries so far: 1 lower, −1 upper */
    bool ignores_values; /* a pattern file has values, which was noted */
    int64_t i, j;        /* the current entry's indices, from 1 */
} Market;

/* What follows "%%MatrixMarket", or NULL. */
static const char *banner_words(const char *line) {
    const char *const name = line + strspn(line, "%" BLANKS);
    const size_t length = strnlen(name, strlen("matrixmarket"));
    if (*line != '%' || !text_is_word(name, length, "matrixmarket"))
        return NULL;
    const char *const words = skip_blanks(name + length);
    const size_t first = strcspn(words, BLANKS);
    const bool is_meant =
        strncmp(line, "%%", 2) == 0 || text_is_word(words, first, objects[MATRIX]);
    return is_meant ? words : NULL;
}

bool market_is_banner(const char *line) {
    return banner_words(line) != NULL;
}

static bool choose(Reader *r, const char **text, const char *const words[], int *choice) {
    const size_t length = strcspn(*text, BLANKS);
    char known[128] = "";
    for (*choice = 0; words[*choice]; ++*choice) {
        if (text_is_word(*text, length, words[*choice])) {
            *text = skip_blanks(*text + length);
            return true;
        }
        text_append(known, sizeof known, "%s%s", *choice ? ", " : "", words[*choice]);
    }
    return reader_fail(r, "the banner has '%s' where it needs one of: %s",
                       excerpt(*text, length).text, known);
}

static bool read_banner(Market *m, const char *text) {
    if (!choose(m->r, &text, objects, &m->object) || !choose(m->r, &text, formats, &m->format) ||
        !choose(m->r, &text, fields, &m->field) || !choose(m->r, &text, symmetries, &m->symmetry))
        return false;
    return m->format == COORDINATE || m->field != PATTERN ||
           reader_fail(m->r, "an array cannot be a pattern; the banner needs 'coordinate'");
}

static const char *data_line(Reader *r) {
    const char *line;
    do
        line = reader_line(r);
    while (line && (*line == '%' || *line == '#'));
    return line;
}

static bool is_end_of_data(const char *text) {
    return *text == '\0' || *text == '%';
}

static bool ends_here(const Market *m, const char *text) {
    return is_end_of_data(text) ||
           reader_fail(m->r, "'%s' is more than the line should hold; the banner says '%s %s'",
                       excerpt(text, strlen(text)).text, formats[m->format], fields[m->field]);
}

static int64_t array_count(const Market *m) {
    if (m->symmetry == GENERAL)
        return m->rows * m->cols;
    return m->rows * (m->rows + (m->symmetry == SKEW_SYMMETRIC ? -1 : 1)) / 2;
}

static bool read_size(Market *m) {
    Reader *const r = m->r;
    const char *text = data_line(r);
    if (!text)
        return reader_fail(r, "the file ends before the line that gives its size");
    m->size_line = r->line;
    if (!reader_integer(r, &text, "the number of rows", 1, INT32_MAX, &m->rows) ||
        (m->object == MATRIX &&
         !reader_integer(r, &text, "the number of columns", 1, INT32_MAX, &m->cols)))
        return false;
    if (m->symmetry != GENERAL && m->rows != m->cols)
        return reader_fail(r, "a %s matrix is square, but this one is %lld×%lld",
                           symmetries[m->symmetry], (long long)m->rows, (long long)m->cols);
    if (m->format == ARRAY)
        m->count = array_count(m);
    else if (!reader_integer(r, &text, "the number of entries", 0, INT32_MAX, &m->count))
        return false;
    return matrix_check_sparse_size(r, m->rows, m->cols, m->count) && ends_here(m, text);
}

static bool read_indices(Market *m, const char **text) {
    if (!reader_integer(m->r, text, "the row", 1, m->rows, &m->i) ||
        (m->object == MATRIX && !reader_integer(m->r, text, "the column", 1, m->cols, &m->j)))
        return false;
    int32_t *const place = reader_extend(m->r, &m->indices, 2 * sizeof *place);
    if (place) {
        place[0] = (int32_t)m->i - 1;
        place[1] = (int32_t)m->j - 1;
    }
    return place != NULL;
}

/* An array is listed down each column, from the top or from the diagonal. */
static void next_array_index(Market *m) {
    if (++m->i > m->rows) {
        m->j++;
        m->i = m->symmetry == GENERAL ? 1 : m->j;
    }
    m->i += m->symmetry == SKEW_SYMMETRIC && m->i == m->j;
}

static bool read_value(Market *m, const char *text, double *value) {
    if (m->field == PATTERN) {
        if (!is_end_of_data(text) && !m->ignores_values)
            reader_note(m->r, "the banner says 'pattern', so the values are ignored and each "
                              "entry is 1; 'real' would keep them");
        m->ignores_values |= !is_end_of_data(text);
        *value = 1;
        return true;
    }
    return reader_number(m->r, &text, "the value", value) &&
           (m->field != COMPLEX || reader_number(m->r, &text, "the imaginary part", value + 1)) &&
           ends_here(m, text);
}

/* Rejects entries in both triangles, since mirrored entries could then be meant to repeat or to
 * add. Also checks the diagonal. */
static bool check_symmetry(Market *m, const double *value) {
    const int side = (m->i > m->j) - (m->i < m->j);
    const bool is_real = m->field != COMPLEX || value[1] == 0;
    if (side * m->side < 0)
        return reader_fail(m->r,
                           "a %s file lists one triangle, and this entry lies in the other; if "
                           "both are listed, the banner needs 'general'",
                           symmetries[m->symmetry]);
    m->side = side ? side : m->side;
    if (side == 0 && m->symmetry == SKEW_SYMMETRIC && (value[0] != 0 || !is_real))
        return reader_fail(m->r, "the diagonal of a skew-symmetric matrix must be zero");
    if (side == 0 && m->symmetry == HERMITIAN && !is_real)
        return reader_fail(m->r, "the diagonal of a hermitian matrix must be real");
    return true;
}

static bool read_entry(Market *m, const char *text) {
    if (m->format == ARRAY)
        next_array_index(m);
    else if (!read_indices(m, &text))
        return false;
    double *const value =
        reader_extend(m->r, &m->values, (m->field == COMPLEX ? 2 : 1) * sizeof *value);
    return value && read_value(m, text, value) &&
           (m->symmetry == GENERAL || check_symmetry(m, value));
}

static bool read_entries(Market *m) {
    for (int64_t k = 0; k < m->count; k++) {
        const char *const text = data_line(m->r);
        if (!text)
            return reader_fail(m->r,
                               "the file ends after %lld of the %lld entries that line %lld "
                               "declares; it is cut short, or that line is wrong",
                               (long long)k, (long long)m->count, (long long)m->size_line);
        if (!read_entry(m, text))
            return false;
    }
    if (data_line(m->r))
        reader_fail(m->r, "the file goes on past the %lld entries that line %lld declares",
                    (long long)m->count, (long long)m->size_line);
    return reader_ok(m->r);
}

static bool assemble(Market *m, WispMatrix *A) {
    const bool is_complex = m->field == COMPLEX;
    m->r->line = 0;
    if (m->format == COORDINATE) {
        const Triplets t = {m->rows,     m->cols,         m->count,      is_complex,
                            m->symmetry, m->indices.data, m->values.data};
        return matrix_from_triplets(m->r, &t, A);
    }
    *A = (WispMatrix){
        .rows = m->rows, .cols = m->cols, .is_complex = is_complex, .values = m->values.data};
    m->values.data = NULL;
    return m->symmetry == GENERAL || matrix_from_triangle(m->r, m->symmetry, A);
}

bool market_read(Reader *r, const char *banner, WispMatrix *A) {
    Market m = {.r = r, .cols = 1, .j = 1};
    const bool done = read_banner(&m, banner_words(banner)) && read_size(&m) && read_entries(&m) &&
                      assemble(&m, A);
    free(m.indices.data);
    free(m.values.data);
    return done;
}

static void write_value(gzFile out, const WispMatrix *A, int64_t k) {
    const int parts = host_matrix_parts(A);
    for (int part = 0; part < parts; part++) {
        gzputs(out, text_of_number(A->values[k * parts + part]).text);
        gzputc(out, part + 1 < parts ? ' ' : '\n');
    }
}

void market_write(gzFile out, const WispMatrix *A) {
    gzprintf(out, "%%%%MatrixMarket matrix %s %s general\n%lld %lld",
             formats[A->starts ? COORDINATE : ARRAY], A->is_complex ? "complex" : "real",
             (long long)A->rows, (long long)A->cols);
    if (!A->starts) {
        gzputc(out, '\n');
        for (int64_t k = 0; k < A->rows * A->cols; k++)
            write_value(out, A, k);
        return;
    }
    gzprintf(out, " %d\n", A->starts[A->rows]);
    for (int32_t i = 0; i < A->rows; i++)
        for (int32_t k = A->starts[i]; k < A->starts[i + 1]; k++) {
            gzprintf(out, "%d %d ", i + 1, A->columns[k] + 1);
            write_value(out, A, k);
        }
}

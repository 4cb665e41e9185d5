#include "solvers/preconditioners/ilu.h"

#include "solvers/host_sparse.h"
#include "solvers/preconditioners/colouring.h"
#include "solvers/preconditioners/ilu_kernels.h"
#include "solvers/transfer.h"

typedef struct {
    Colouring colouring;
    IluTriangle triangles[2];
    Array blocks, inverse_pivots;
} Ilu;

/* The factorisation on the host. Rows and columns count in the order of elimination. */
typedef struct {
    const WispMatrix *A;
    Distribution rows;
    int32_t *elements, *places; /* from that order to this rank's elements, and back */
    double boost;               /* the share by which the diagonal is raised */
    WispMatrix factors;         /* L below the diagonal, and D U on and above it */
    int32_t *diagonals;         /* the place of each row's diagonal entry */
    bool is_upper;              /* which triangle to extract */
} Elimination;

static Array pool_blocks(Engine *e, Pool *pool, const Colouring *c, const Elimination *f) {
    IluBlock *blocks = pool_host(e, pool, c->blocks * (int64_t)sizeof *blocks, NULL);
    for (int k = 0, row = 0; blocks && k < c->blocks; k++) {
        const int first = c->order[k] * c->length;
        blocks[k] = (IluBlock){row, first, int_min(c->length, (int)f->rows.count - first)};
        for (int i = first; i < first + blocks[k].length; i++, row++) {
            f->elements[row] = i;
            f->places[i] = row;
        }
    }
    return pool_upload(e, pool, blocks, c->blocks, sizeof *blocks);
}

static void reordered_row(const void *context, int64_t place, SparseRow *row) {
    const Elimination *f = context;
    const int64_t i = f->rows.first + f->elements[place];
    for (int32_t n = f->A->starts[i]; n < f->A->starts[i + 1]; n++) {
        const int64_t j = f->A->columns[n] - f->rows.first;
        const double factor = f->A->columns[n] == i ? 1 + f->boost : 1;
        if (j >= 0 && j < f->rows.count)
            row_add(row, f->places[j], factor * host_matrix_value(f->A, n));
    }
    row_add_real(row, (int32_t)place, 0);
}

static Number quotient(Number x, Number y) {
    return cimag(y) == 0 ? x / creal(y) : x / y;
}

/* Subtracts the multiple of row k that clears entry n of the current row. `slots` has, for each of
 * that row's columns, the place of its entry, counted from 1. */
static void clear_entry(Elimination *f, int32_t n, const int32_t *slots) {
    WispMatrix *B = &f->factors;
    const int32_t k = B->columns[n];
    const Number multiple =
        quotient(host_matrix_value(B, n), host_matrix_value(B, f->diagonals[k]));
    host_matrix_set(B, n, multiple);
    for (int32_t m = f->diagonals[k] + 1; m < B->starts[k + 1]; m++) {
        const int32_t to = slots[B->columns[m]] - 1;
        if (to >= 0 && B->is_complex)
            host_matrix_set(B, to, host_matrix_value(B, to) - multiple * host_matrix_value(B, m));
        else if (to >= 0)
            B->values[to] -= creal(multiple) * B->values[m];
    }
}

/* Factors in place. A pivot that is negligible in its row is replaced by the row's largest modulus.
 * Returns how many pivots point against their diagonal entries. */
static int64_t eliminate(Elimination *f, int32_t *slots) {
    WispMatrix *B = &f->factors;
    int64_t reversed = 0;
    for (int32_t i = 0; i < B->rows; i++) {
        double size = 0;
        for (int32_t n = B->starts[i]; n < B->starts[i + 1]; n++) {
            const double modulus = number_modulus(host_matrix_value(B, n));
            slots[B->columns[n]] = n + 1;
            size = modulus > size ? modulus : size;
        }
        const int32_t diagonal = f->diagonals[i] = slots[i] - 1;
        const Number before = host_matrix_value(B, diagonal);
        for (int32_t n = B->starts[i]; n < diagonal; n++)
            clear_entry(f, n, slots);
        const Number pivot = host_matrix_value(B, diagonal);
        if (number_modulus(pivot) > 1e-8 * size)
            reversed += creal(pivot) * creal(before) + cimag(pivot) * cimag(before) < 0;
        else
            host_matrix_set(B, diagonal, size == 0 ? 1 : creal(before) < 0 ? -size : size);
        for (int32_t n = B->starts[i]; n < B->starts[i + 1]; n++)
            slots[B->columns[n]] = 0;
    }
    return reversed;
}

/* Reversed pivots make the factors unstable, so it raises the diagonal until there are none.
 * Manteuffel, Math. Comp. 34 (1980). */
static void factor(Engine *e, Pool *pool, Elimination *f) {
    const int64_t n = f->rows.count;
    for (f->boost = 0;; f->boost = fmax(4 * f->boost, 1.0 / 256)) {
        const WispMatrix *B = pool_rows(e, pool, n, n, f->A->is_complex, reordered_row, f);
        int32_t *slots = pool_indices(e, pool, n);
        if (!slots)
            return;
        f->factors = *B;
        if (eliminate(f, slots) == 0 || f->boost >= 1)
            return;
        pool_free(e, pool);
    }
}

static void triangle_row(const void *context, int64_t i, SparseRow *row) {
    const Elimination *f = context;
    const WispMatrix *B = &f->factors;
    const int32_t diagonal = f->diagonals[i], end = f->is_upper ? B->starts[i + 1] : diagonal;
    const Number pivot = f->is_upper ? host_matrix_value(B, diagonal) : 1;
    for (int32_t n = f->is_upper ? diagonal + 1 : B->starts[i]; n < end; n++)
        row_add(row, f->elements[B->columns[n]], quotient(host_matrix_value(B, n), pivot));
}

static IluTriangle pool_triangle(Engine *e, Pool *pool, const Elimination *f) {
    Pool scratch = {0};
    const int64_t n = f->rows.count;
    const WispMatrix *T = pool_rows(e, &scratch, n, n, f->A->is_complex, triangle_row, f);
    IluTriangle t = {0};
    if (T) {
        t.starts = pool_upload(e, pool, T->starts, n + 1, sizeof *T->starts).view;
        t.columns = pool_upload(e, pool, T->columns, T->starts[n], sizeof *T->columns).view;
        t.values = pool_values(e, pool, T).view;
    }
    pool_free(e, &scratch);
    return t;
}

static Array pool_inverse_pivots(Engine *e, Pool *pool, const Elimination *f, bool definite) {
    Pool scratch = {0};
    const Array array =
        pool_multivector(e, pool, f->rows, 1, element_size(f->A->is_complex)).values;
    Number *inverses = pool_numbers(e, &scratch, f->rows.count);
    for (int64_t i = 0; inverses && i < f->rows.count; i++) {
        const Number pivot = host_matrix_value(&f->factors, f->diagonals[i]);
        inverses[i] = quotient(1, definite ? number_modulus(pivot) : pivot);
    }
    if (inverses)
        numbers_upload(e, array, inverses);
    pool_free(e, &scratch);
    return array;
}

static void ilu_apply(Engine *e, const void *self, Array y, Array x) {
    const Ilu *ilu = self;
    const Colouring *c = &ilu->colouring;
    for (int step = 0; step < 2 * c->colours; step++) {
        const int is_backward = step >= c->colours;
        const int colour = is_backward ? 2 * c->colours - 1 - step : step;
        const int count = c->starts[colour + 1] - c->starts[colour];
        const IluArgs args = {ilu->triangles[is_backward],
                              ilu->blocks.view,
                              ilu->inverse_pivots.view,
                              x.view,
                              y.view,
                              c->starts[colour],
                              array_is_complex(x),
                              is_backward};
        /* A few long blocks stand in rows of their own, which threads share one by one. */
        const Box box = engine_has_latency(e) ? box_of(count, 1, 1) : box_of(1, count, 1);
        LAUNCH_HEAVY(e, ilu_substitute, box, c->length, &args);
    }
}

/* Longer blocks keep more of the matrix's own order, which converges better. A device needs many
 * more of them to be busy. */
static int block_length(const Engine *e, int64_t rows) {
    return engine_has_latency(e) ? 32 : int_max((int)(rows / 64), 4096);
}

Operator pool_ilu(Engine *e, Pool *pool, const WispMatrix *A, Distribution rows, bool definite,
                  ShortText *details) {
    Ilu *ilu = pool_host(e, pool, sizeof *ilu, NULL);
    if (!ilu || !ENGINE_REQUIRE(e, A->starts && A->rows == A->cols && A->rows == rows.whole,
                                "it takes a square sparse matrix, of the distribution's size"))
        return (Operator){0};
    Pool scratch = {0}, of_factors = {0};
    Elimination f = {A, rows, .elements = pool_indices(e, &scratch, rows.count),
                     .places = pool_indices(e, &scratch, rows.count),
                     .diagonals = pool_indices(e, &scratch, rows.count)};
    if (rows.count > 0) {
        ilu->colouring = pool_colouring(e, pool, A, rows, block_length(e, rows.count));
        ilu->blocks = pool_blocks(e, pool, &ilu->colouring, &f);
        factor(e, &of_factors, &f);
        for (int k = 0; k < 2; k++) {
            f.is_upper = k;
            ilu->triangles[k] = pool_triangle(e, pool, &f);
        }
        ilu->inverse_pivots = pool_inverse_pivots(e, pool, &f, definite);
    }
    pool_free(e, &of_factors);
    pool_free(e, &scratch);
    const double colours = distributed_max(e, rows, ilu->colouring.colours);
    const double boost = distributed_max(e, rows, f.boost);
    if (details)
        text_format(details->text, sizeof details->text, "ILU(0) in %.0f colour%s", colours,
                    colours == 1 ? "" : "s");
    if (details && boost > 0)
        text_append(details->text, sizeof details->text, ", with the diagonal raised by %.3g%%",
                    100 * boost);
    return (Operator){rows.count, rows.count,         A->is_complex,
                      ilu,        .apply = ilu_apply, .distribution = rows};
}

#include "solvers/driver/traits.h"

#include "engine/host_tasks.h"

/* Sums over some rows, each divided by the modulus of its diagonal entry but the first two. */
typedef struct {
    double total, moduli; /* Σ Re aᵢⱼ and Σ |aᵢⱼ| */
    double opposed,
        others;      /* off the diagonal: the entries that oppose it, and the moduli of all */
    double greatest; /* of the rows' `others` */
    int64_t positive, negative; /* diagonal entries */
} Tally;

typedef struct {
    const WispMatrix *A;
    Tally *tallies;
} Survey;

static void tally_rows(const void *context, int64_t first, int64_t end, int part) {
    const Survey *s = context;
    const WispMatrix *A = s->A;
    Tally t = {0};
    for (int64_t i = first; i < end; i++) {
        Number diagonal = 0;
        double sum = 0, real_moduli = 0, others = 0;
        for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++) {
            const Number z = host_matrix_value(A, n);
            if (A->columns[n] == i) {
                diagonal = z;
                continue;
            }
            sum += creal(z);
            real_moduli += fabs(creal(z));
            others += number_modulus(z);
        }
        const double size = number_modulus(diagonal);
        const double share = size > 0 ? others / size : (double)INFINITY;
        t.total += sum + creal(diagonal);
        t.moduli += others + size;
        t.opposed += (real_moduli - (creal(diagonal) < 0 ? -sum : sum)) / 2 / size;
        t.others += share;
        t.greatest = share > t.greatest ? share : t.greatest;
        t.positive += creal(diagonal) > 0;
        t.negative += creal(diagonal) < 0;
    }
    s->tallies[part] = t;
}

static double column_dominance(Engine *e, const WispMatrix *A) {
    Pool pool = {0};
    double *sums = pool_doubles(e, &pool, A->cols), greatest = 0;
    for (int64_t n = 0; sums && n < host_matrix_entries(A); n++)
        sums[A->columns[n]] += number_modulus(host_matrix_value(A, n));
    for (int64_t j = 0; sums && j < A->cols && greatest <= 3; j++) {
        const double size = number_modulus(host_matrix_at(A, j, j));
        greatest = size > 0 ? fmax(greatest, sums[j] / size) : (double)INFINITY;
    }
    pool_free(e, &pool);
    return 2 - greatest;
}

static int dense_sign(const WispMatrix *A) {
    const int sign = creal(host_matrix_at(A, 0, 0)) < 0 ? -1 : 1;
    for (int64_t i = 0; i < A->rows; i++)
        if (sign * creal(host_matrix_at(A, i, i)) <= 0)
            return 0;
    return sign;
}

Traits traits_of(Engine *e, const Problem *p) {
    const WispMatrix *A = p->A;
    Traits t = {.row_dominance = -(double)INFINITY, .column_dominance = -(double)INFINITY};
    if (A->rows != A->cols)
        return t;
    t.has_zero_row_sums = host_matrix_has_zero_row_sums(A);
    if (!A->starts) {
        t.sign = dense_sign(A);
        return t;
    }
    Tally tallies[HOST_RANGES] = {0}, all = {0};
    host_ranges_run(e, A->rows, tally_rows, &(Survey){A, tallies});
    for (const Tally *x = tallies; x < tallies + HOST_RANGES; x++)
        all = (Tally){
            all.total + x->total,      all.moduli + x->moduli,          all.opposed + x->opposed,
            all.others + x->others,    fmax(all.greatest, x->greatest), all.positive + x->positive,
            all.negative + x->negative};
    t.sign = all.positive == A->rows ? 1 : all.negative == A->rows ? -1 : 0;
    t.is_symmetric = A->is_complex && !p->is_hermitian && host_matrix_is_symmetric(A);
    t.has_waves = t.sign * all.total < -1e-10 * all.moduli;
    t.is_like_diffusion = t.sign != 0 && !t.has_waves && all.opposed > 0.85 * all.others;
    t.row_dominance = 1 - all.greatest;
    t.column_dominance = p->is_hermitian ? t.row_dominance : column_dominance(e, A);
    return t;
}

/* Multifrontal LU and L D Lᵀ by sequential MUMPS. It has no Hermitian factorisation, so a complex
 * Hermitian matrix becomes a real symmetric one of twice the order, which acts on the same
 * interleaved vectors. Amestoy, Duff, L'Excellent and Koster, SIAM J. Matrix Anal. Appl. 23 (2001).
 */
#include <dlfcn.h>
#include <dmumps_c.h>
#include <float.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <zmumps_c.h>

#include "base/platform.h"
#include "base/system.h"
#include "base/text.h"
#include "engine/host/dissection.h"
#include "engine/host/factors.h"
#include "engine/host_lock.h"

/* The manual counts from 1. */
#define ICNTL(n) icntl[(n)-1]
#define CNTL(n) cntl[(n)-1]
#define KEEP(n) keep[(n)-1]
#define INFO(n) info[(n)-1]
#define INFOG(n) infog[(n)-1]
#define RINFOG(n) rinfog[(n)-1]

enum { JOB_START = -1, JOB_END = -2, JOB_ANALYZE = 1, JOB_FACTOR = 2, JOB_SOLVE = 3 };
enum { ORDER_GIVEN = 1, ORDER_AMF = 2, ORDER_QAMD = 6 };
enum { STRUCTURALLY_SINGULAR = -6, NUMERICALLY_SINGULAR = -10, OUT_OF_MEMORY = -13 };

_Static_assert(sizeof(DMUMPS_STRUC_C) == sizeof(ZMUMPS_STRUC_C), "they differ only in pointers");

typedef struct {
    DMUMPS_STRUC_C id;
    void (*run)(DMUMPS_STRUC_C *id);
    FactorKind kind;
    bool is_complex, has_started;
} Mumps;

static pthread_mutex_t own_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t *_Atomic turns = &own_lock;

void host_lock_share(void *mutex) {
    turns = mutex;
}

/* The library defines stand-ins for MPI_Init and MPI's Fortran calls, so linking it could replace a
 * program's MPI. If the program has loaded those calls itself, MUMPS must prefer its own. */
static bool load(Mumps *m, WispError *error) {
    const int binding = dlsym(RTLD_DEFAULT, "mpi_comm_rank_") ? RTLD_DEEPBIND : 0;
    void *library = dlopen(m->is_complex ? WISP_ZMUMPS : WISP_DMUMPS,
                           RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE | binding);
    *(void **)&m->run = library ? dlsym(library, m->is_complex ? "zmumps_c" : "dmumps_c") : NULL;
    if (!m->run)
        error_set(error, WISP_UNAVAILABLE, "it needs sequential MUMPS: %s", dlerror());
    return m->run;
}

/* Returns MUMPS's status, which is negative after a failure. */
static int call(Mumps *m, int job) {
    pthread_mutex_t *lock = turns;
    pthread_mutex_lock(lock);
    m->id.job = job;
    m->run(&m->id);
    pthread_mutex_unlock(lock);
    return m->id.INFOG(1);
}

static bool fail(const Mumps *m, WispError *error) {
    return m->id.INFOG(1) == OUT_OF_MEMORY
               ? error_set(error, WISP_FAILED, "the host is out of memory")
               : error_set(error, WISP_FAILED, "MUMPS failed with INFOG(1) = %d, INFOG(2) = %d",
                           m->id.INFOG(1), m->id.INFOG(2));
}

static bool is_singular(int status) {
    return status == STRUCTURALLY_SINGULAR || status == NUMERICALLY_SINGULAR;
}

static void add_entry(Mumps *m, int64_t i, int64_t j, Number value) {
    m->id.irn[m->id.nnz] = (int)i + 1;
    m->id.jcn[m->id.nnz] = (int)j + 1;
    host_matrix_set(&(WispMatrix){.is_complex = m->is_complex, .values = m->id.a}, m->id.nnz++,
                    value);
}

/* x + iy becomes the block (x, −y; y, x). */
static void add_as_real_block(Mumps *m, int64_t i, int64_t j, Number value) {
    add_entry(m, 2 * i, 2 * j, creal(value));
    add_entry(m, 2 * i + 1, 2 * j + 1, creal(value));
    if (i == j)
        return;
    add_entry(m, 2 * i, 2 * j + 1, -cimag(value));
    add_entry(m, 2 * i + 1, 2 * j, cimag(value));
}

/* MUMPS refuses a matrix with no entries, so it always gets a zero on the diagonal to add. */
static bool set_matrix(Mumps *m, const WispMatrix *A, WispError *error) {
    const bool is_doubled = A->is_complex && !m->is_complex;
    if (is_doubled && A->rows > INT32_MAX / 2)
        return error_set(error, WISP_BAD_INPUT, "a Hermitian matrix must have under 2³⁰ rows");
    const int64_t most = host_matrix_entries(A) * (is_doubled ? 4 : 1) + 1;
    m->id.n = (int)A->rows * (is_doubled ? 2 : 1);
    m->id.irn = error_calloc(error, most, sizeof *m->id.irn);
    m->id.jcn = error_calloc(error, most, sizeof *m->id.jcn);
    m->id.a = error_calloc(error, most * (m->is_complex ? 2 : 1), sizeof *m->id.a);
    if (!m->id.irn || !m->id.jcn || !m->id.a)
        return false;
    m->id.nnz = 0;
    add_entry(m, 0, 0, 0);
    FOR_ENTRIES (n, i, j, A)
        if (m->kind == FACTOR_GENERAL || i >= j)
            (is_doubled ? add_as_real_block : add_entry)(m, i, j, host_matrix_value(A, n));
    return true;
}

static bool start(Mumps *m, WispError *error) {
    enum { COMM_WORLD = -987654 };
    m->id.sym = m->kind == FACTOR_GENERAL ? 0 : m->kind == FACTOR_DEFINITE ? 1 : 2;
    m->id.par = 1;
    m->id.comm_fortran = COMM_WORLD;
    m->has_started = call(m, JOB_START) >= 0;
    m->id.ICNTL(1) = m->id.ICNTL(2) = m->id.ICNTL(3) = -1; /* it prints nothing */
    m->id.ICNTL(4) = 0;
    if (m->kind == FACTOR_DEFINITE)
        m->id.ICNTL(8) = 0; /* scaling only serves the choice of pivots */
    return m->has_started || fail(m, error);
}

/* A full row or column makes plain minimum degree take quadratic time. */
static bool has_dense_line(const Mumps *m, WispError *error) {
    int *degrees = error_calloc(error, m->id.n + (int64_t)1, sizeof *degrees);
    const int limit = 100 + (int)(10 * sqrt(m->id.n));
    bool found = false;
    for (int64_t k = 0; degrees && !found && k < m->id.nnz; k++)
        found = ++degrees[m->id.irn[k]] > limit || ++degrees[m->id.jcn[k]] > limit;
    free(degrees);
    return found;
}

static double operations_of(const Mumps *m) {
    return m->id.RINFOG(1) * (m->is_complex ? 4 : 1);
}

/* Orders by approximate minimum fill, and again by nested dissection if that is likely to save more
 * time than it takes. Returns the name of the ordering.
 *
 * KEEP(1) is the size below which fronts are merged. Raising it from 5 cuts the overhead of each
 * solve to a third, but can merge a whole chain into one front, so the second analysis does
 * without. */
static const char *order_and_analyze(Mumps *m, WispError *error) {
    const double worth_dissecting = 4e5; /* operations for each row */
    const int usual_merging = m->id.KEEP(1);
    m->id.KEEP(1) = 16;
    m->id.ICNTL(7) = has_dense_line(m, error) ? ORDER_QAMD : ORDER_AMF;
    if (call(m, JOB_ANALYZE) < 0 || operations_of(m) < worth_dissecting * m->id.n ||
        m->id.nnz > INT32_MAX / 2)
        return m->id.ICNTL(7) == ORDER_AMF ? "AMF" : "QAMD";
    pthread_mutex_t *lock = turns;
    pthread_mutex_lock(lock);
    m->id.perm_in = dissection_order(m->id.n, m->id.nnz, m->id.irn, m->id.jcn, error);
    pthread_mutex_unlock(lock);
    m->id.KEEP(1) = usual_merging;
    m->id.ICNTL(7) = ORDER_GIVEN;
    if (m->id.perm_in)
        call(m, JOB_ANALYZE);
    return "METIS";
}

static HostFactors *analyze(const WispMatrix *A, FactorKind kind, FactorForecast *forecast,
                            WispError *error) {
    Mumps *m = error_calloc(error, 1, sizeof *m);
    if (!m)
        return NULL;
    m->kind = kind;
    m->is_complex = A->is_complex && (kind == FACTOR_GENERAL || kind == FACTOR_SYMMETRIC);
    if (!load(m, error) || !start(m, error) || !set_matrix(m, A, error))
        return m;
    const char *ordering = order_and_analyze(m, error);
    if (m->id.INFOG(1) < 0 && !is_singular(m->id.INFOG(1)))
        fail(m, error);
    const double entries = m->id.INFOG(20) < 0 ? -1e6 * m->id.INFOG(20) : m->id.INFOG(20);
    *forecast =
        (FactorForecast){operations_of(m), kind == FACTOR_GENERAL ? entries / 2 : entries,
                         1e6 * m->id.INFOG(17), (double)host_free_bytes(), .epsilon = DBL_EPSILON};
    text_format(forecast->method, sizeof forecast->method, "on the host by MUMPS, ordered by %s",
                ordering);
    return m;
}

/* Pivoting may need more room than the analysis foresaw. */
static bool lacks_workspace(int status) {
    return status == -8 || status == -9 || status == -17 || status == -20;
}

/* MUMPS's main workspace, which holds the factors, on huge pages. A negative size counts millions.
 */
static void provide_workspace(Mumps *m) {
    const int size = m->id.INFO(8);
    const int64_t bytes = (size < 0 ? -1000000 * (int64_t)size : size) * (m->is_complex ? 16 : 8);
    m->id.wk_user = bytes > 0 ? platform_prefer_huge_pages(malloc((size_t)bytes), bytes) : NULL;
    m->id.lwk_user = m->id.wk_user ? size : 0;
}

static bool factor_once(Mumps *m, WispError *error) {
    while (lacks_workspace(call(m, JOB_FACTOR)) && m->id.ICNTL(14) < INT32_MAX / 4) {
        free(m->id.wk_user); /* MUMPS then allocates its own */
        m->id.wk_user = NULL;
        m->id.lwk_user = 0;
        m->id.ICNTL(14) = 2 * m->id.ICNTL(14) + 20; /* the percentage of extra room */
        if (1e4 * m->id.INFOG(17) * m->id.ICNTL(14) > (double)host_free_bytes())
            return error_set(error, WISP_FAILED,
                             "pivoting needs more memory than the host has free");
    }
    if (m->id.INFOG(1) < 0)
        return !is_singular(m->id.INFOG(1)) && fail(m, error);
    const int negative_pivots = m->id.INFOG(12);
    return m->kind != FACTOR_DEFINITE || negative_pivots == 0;
}

static void conjugate(double *B, int64_t count) {
    for (int64_t n = 0; n < count; n++)
        B[2 * n + 1] = -B[2 * n + 1];
}

static void solve(HostFactors *f, double *B, int columns, bool adjoint, WispError *error) {
    Mumps *m = f;
    const int64_t conjugated = adjoint && m->is_complex ? (int64_t)m->id.n * columns : 0;
    m->id.rhs = B;
    m->id.nrhs = columns;
    m->id.lrhs = m->id.n;
    m->id.ICNTL(9) = !adjoint; /* anything but 1 solves with the transpose */
    conjugate(B, conjugated);
    if (call(m, JOB_SOLVE) < 0)
        fail(m, error);
    conjugate(B, conjugated);
}

static Number entry_of(const Mumps *m, int64_t k) {
    return host_matrix_value(&(WispMatrix){.is_complex = m->is_complex, .values = m->id.a}, k);
}

/* Whether a trial solve has a small backward error. */
static bool is_stable(Mumps *m, WispError *error) {
    WispMatrix X = host_matrix_dense(m->id.n, 1, m->is_complex, error);
    Number *r = error_calloc(error, m->id.n, sizeof *r);
    double terms = 0;
    for (int i = 0; X.values && r && i < m->id.n; i++)
        host_matrix_set(&X, i, r[i] = 1 + (double)(i * 2654435761U >> 24));
    if (X.values && r)
        solve(m, X.values, 1, false, error);
    for (int64_t k = 0; X.values && r && k < m->id.nnz; k++)
        for (int mirror = 0; mirror <= (m->id.sym && m->id.irn[k] != m->id.jcn[k]); mirror++) {
            const int i = (mirror ? m->id.jcn : m->id.irn)[k] - 1,
                      j = (mirror ? m->id.irn : m->id.jcn)[k] - 1;
            const Number term = entry_of(m, k) * host_matrix_value(&X, j);
            r[i] -= term;
            terms += fabs(creal(term)) + fabs(cimag(term));
        }
    const bool is_small =
        r && isfinite(terms) && numbers_norm(r, m->id.n) <= 1e-9 * terms / sqrt(m->id.n);
    host_matrix_free(&X);
    free(r);
    return is_small;
}

/* MUMPS accepts a pivot that is a hundredth of the greatest candidate, which keeps the factors
 * sparse. Along a cycle their entries can then grow without limit, and it must pivot in full. */
static bool factor(HostFactors *f, WispError *error) {
    Mumps *m = f;
    if (is_singular(m->id.INFOG(1)))
        return false;
    provide_workspace(m);
    const bool is_factored = factor_once(m, error);
    if (m->kind == FACTOR_DEFINITE || error->status != WISP_OK ||
        (is_factored && is_stable(m, error)) || (!is_factored && m->kind != FACTOR_GENERAL))
        return is_factored;
    m->id.CNTL(1) = m->kind == FACTOR_GENERAL ? 1 : 0.5;
    return error->status == WISP_OK && factor_once(m, error);
}

static void release(HostFactors *f) {
    Mumps *m = f;
    void *arrays[] = {m->id.irn, m->id.jcn, m->id.a, m->id.perm_in, m->id.wk_user, m};
    if (m->has_started)
        call(m, JOB_END);
    for (int n = 0; n < COUNT_OF(arrays); n++)
        free(arrays[n]);
}

const HostFactorizer mumps_factorizer = {analyze, factor, solve, release};

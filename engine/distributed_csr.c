#include "engine/distributed_csr.h"

#include <limits.h>
#include <stdlib.h>

#include "engine/distributed_csr_kernels.h"
#include "engine/exchange.h"

typedef struct Coupling {
    Csr matrix; /* the rows that have entries outside the diagonal block × the ghost elements */
    Array rows; /* the index in y of each of those rows */
    Array products; /* one for each of them */
    Array wanted;   /* the index in x of each element that goes out */
    Messages outgoing, incoming;
} Coupling;

/* Splitting the rows, on the host */

typedef struct {
    int64_t rows, size;
    int32_t *starts, *columns;
    char *values;
} HostCsr;

static int32_t *pool_indices(Engine *e, Pool *pool, int64_t count) {
    return pool_host(e, pool, count * (int64_t)sizeof(int32_t), NULL);
}

static bool is_own(Distribution cols, int32_t column) {
    return column >= cols.first && column < cols.first + cols.count;
}

/* The entries of A in this rank's columns, or in all the others. */
static HostCsr select_entries(Engine *e, Pool *pool, const HostCsr *A, Distribution cols,
                              bool own) {
    int32_t count = 0;
    for (int32_t n = 0; n < A->starts[A->rows]; n++)
        count += is_own(cols, A->columns[n]) == own;
    const HostCsr B = {A->rows, A->size, pool_indices(e, pool, A->rows + 1),
                       pool_indices(e, pool, count), pool_host(e, pool, count * A->size, NULL)};
    count = 0;
    for (int64_t i = 0; B.values && i < A->rows; B.starts[++i] = count)
        for (int32_t n = A->starts[i]; n < A->starts[i + 1]; n++)
            if (is_own(cols, A->columns[n]) == own) {
                B.columns[count] = A->columns[n] - (own ? (int32_t)cols.first : 0);
                memcpy(B.values + count++ * A->size, A->values + n * A->size, (size_t)A->size);
            }
    return B;
}

/* Stores in `kept` the former index of each row that stays. */
static void drop_empty_rows(HostCsr *A, int32_t *kept) {
    int64_t count = 0;
    for (int32_t i = 0; i < A->rows; i++)
        if (A->starts[i + 1] > A->starts[count]) {
            kept[count++] = i;
            A->starts[count] = A->starts[i + 1];
        }
    A->rows = count;
}

static int compare_indices(const void *x, const void *y) {
    return *(const int32_t *)x - *(const int32_t *)y;
}

/* Stores the columns that A uses in `ghosts`, in rising order, and renumbers them by their places
 * there. Returns how many there are. */
static int32_t drop_empty_columns(const HostCsr *A, int32_t *ghosts) {
    const int32_t entries = A->starts[A->rows];
    memcpy(ghosts, A->columns, (size_t)entries * sizeof *ghosts);
    qsort(ghosts, (size_t)entries, sizeof *ghosts, compare_indices);
    int32_t count = 0;
    for (int32_t n = 0; n < entries; n++)
        if (count == 0 || ghosts[n] != ghosts[count - 1])
            ghosts[count++] = ghosts[n];
    for (int32_t n = 0; n < entries; n++) {
        const int32_t *place =
            bsearch(&A->columns[n], ghosts, (size_t)count, sizeof *ghosts, compare_indices);
        A->columns[n] = (int32_t)(place - ghosts);
    }
    return count;
}

/* A block with no entries takes no storage, and may have no rows or no columns. */
static Csr upload(Engine *e, Pool *pool, const HostCsr *A, int64_t cols) {
    if (!engine_ok(e) || A->starts[A->rows] == 0)
        return (Csr){.rows = A->rows, .cols = cols, .values.size = A->size};
    return pool_csr(e, pool, A->rows, cols, A->starts, A->columns, A->values, A->size);
}

/* Planning the messages */

/* One message for each rank whose count, counts[rank · stride], is not 0. */
static void plan_messages(Engine *e, Pool *pool, Messages *m, const int32_t *counts,
                          int64_t stride) {
    m->pieces = pool_host(e, pool, engine_ranks(e) * (int64_t)sizeof *m->pieces, NULL);
    for (int rank = 0; m->pieces && rank < engine_ranks(e); rank++)
        if (counts[rank * stride] > 0) {
            m->pieces[m->count++] = (Piece){.rank = rank, .offset = m->elements};
            m->elements += counts[rank * stride];
        }
}

/* Finds how many elements come from each rank, and how many go to it. */
static void count_messages(Engine *e, Pool *pool, Coupling *c, Distribution cols,
                           const int32_t *ghosts) {
    const int ranks = engine_ranks(e);
    Pool scratch = {0};
    int32_t *counts = pool_indices(e, &scratch, ranks);
    const int64_t *starts = pool_rank_starts(e, &scratch, cols);
    for (int64_t n = 0, owner = 0; starts && n < c->matrix.cols; n++) {
        while (ghosts[n] >= starts[owner + 1])
            owner++;
        counts[owner]++;
    }
    const int32_t *all = ranks_gather(e, counts, ranks * (int64_t)sizeof *counts);
    if (engine_ok(e)) {
        plan_messages(e, pool, &c->incoming, counts, 1);
        plan_messages(e, pool, &c->outgoing, all + engine_rank(e), ranks);
    }
    pool_free(e, &scratch);
}

/* Tells each owner which of its elements this rank needs, and learns which of its own to send. */
static void request_ghosts(Engine *e, Pool *pool, Coupling *c, Distribution cols, int32_t *ghosts) {
    const int64_t count = c->outgoing.elements;
    if (!ENGINE_REQUIRE(e, count <= INT_MAX, "a rank would send 2³¹ elements or more"))
        return;
    Pool scratch = {0};
    int32_t *wanted = pool_indices(e, &scratch, count);
    messages_post(e, &c->outgoing, (char *)wanted, sizeof *wanted, false);
    messages_post(e, &c->incoming, (char *)ghosts, sizeof *ghosts, true);
    if (ranks_wait(e)) {
        for (int64_t n = 0; n < count; n++)
            wanted[n] -= (int32_t)cols.first;
        c->wanted = pool_upload(e, pool, wanted, count, sizeof *wanted);
    }
    pool_free(e, &scratch);
}

static void release_coupling(Engine *e, void *object) {
    Coupling *c = object;
    array_free(e, &c->outgoing.buffer);
    array_free(e, &c->incoming.buffer);
    free(c->outgoing.host.data);
    free(c->incoming.host.data);
}

static Coupling *pool_coupling(Engine *e, Pool *pool, const HostCsr *A, Distribution cols) {
    Pool scratch = {0};
    Coupling *c = pool_host(e, pool, sizeof *c, release_coupling);
    HostCsr rest = select_entries(e, &scratch, A, cols, false);
    int32_t *rows = pool_indices(e, &scratch, A->rows);
    int32_t *ghosts = rows ? pool_indices(e, &scratch, rest.starts[rest.rows]) : NULL;
    if (ghosts) {
        drop_empty_rows(&rest, rows);
        c->matrix = upload(e, pool, &rest, drop_empty_columns(&rest, ghosts));
        c->rows = pool_upload(e, pool, rows, rest.rows, sizeof *rows);
        c->products = pool_keep(e, pool, array_new(e, rest.rows, A->size));
        count_messages(e, pool, c, cols, ghosts);
        request_ghosts(e, pool, c, cols, ghosts);
        messages_reserve(e, &c->outgoing, (int)A->size);
        messages_reserve(e, &c->incoming, (int)A->size);
    }
    pool_free(e, &scratch);
    return engine_ok(e) && c->outgoing.count + c->incoming.count > 0 ? c : NULL;
}

DistributedCsr pool_distributed_csr(Engine *e, Pool *pool, Distribution rows, Distribution cols,
                                    const int32_t *starts, const int32_t *columns,
                                    const void *values, int64_t size) {
    DistributedCsr A = {rows, cols, .diagonal = {.values.size = size}};
    if (!cols.is_distributed) {
        A.diagonal = pool_csr(e, pool, rows.count, cols.count, starts, columns, values, size);
        return A;
    }
    if (!csr_check(e, __func__, rows, cols.whole, starts, columns) ||
        !engine_check_elements(e, __func__, A.diagonal.values, A.diagonal.values, 0))
        return A;
    const HostCsr own = {rows.count, size, (int32_t *)starts, (int32_t *)columns, (char *)values};
    Pool scratch = {0};
    const HostCsr diagonal = select_entries(e, &scratch, &own, cols, true);
    A.diagonal = upload(e, pool, &diagonal, cols.count);
    pool_free(e, &scratch);
    A.coupling = pool_coupling(e, pool, &own, cols);
    return A;
}

/* The product */

static void send_ghosts(Engine *e, Coupling *c, Array x) {
    const IndexedArgs args = {c->outgoing.buffer.view, x.view, c->wanted.view, array_is_complex(x)};
    LAUNCH(e, csr_pack_ghosts, box_of((int)c->wanted.count, 1, 1), &args);
    messages_start(e, &c->outgoing, &c->incoming, (int)x.size);
}

static void add_coupling(Engine *e, Coupling *c, Array y) {
    if (!messages_finish(e, &c->incoming, (int)y.size))
        return;
    csr_apply(e, c->products, &c->matrix, (Array){c->incoming.buffer.view, c->matrix.cols, y.size});
    const IndexedArgs args = {y.view, c->products.view, c->rows.view, array_is_complex(y)};
    LAUNCH(e, csr_add_to_rows, box_of((int)c->rows.count, 1, 1), &args);
}

void distributed_csr_apply(Engine *e, Array y, const DistributedCsr *A, Array x) {
    if (!csr_check_operands(e, __func__, y, &A->diagonal, x))
        return;
    if (A->coupling)
        send_ghosts(e, A->coupling, x);
    csr_apply(e, y, &A->diagonal, x);
    if (A->coupling)
        add_coupling(e, A->coupling, y);
}

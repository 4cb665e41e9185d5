#include "solvers/driver/method_choice.h"

#include "base/methods.h"

/* Limits on rows × cols for a sparse matrix. Up to SMALL a dense factorisation is tried first, and
 * above LARGE it is never tried. */
enum { SMALL = 1 << 22, LARGE = 1 << 25 };

static void add(MethodList *c, WispMethod method, bool normal) {
    c->list[c->count++] = (MethodChoice){method, normal};
}

static void add_direct(MethodList *c, bool square, bool may_be_definite) {
    if (may_be_definite)
        add(c, WISP_METHOD_CHOLESKY, false);
    if (square)
        add(c, WISP_METHOD_LU, false);
    add(c, WISP_METHOD_QR, false); /* also the fallback when LU's pivots grow */
}

MethodList method_list_automatic(const Problem *p, bool many_solves) {
    const bool square = p->A->rows == p->A->cols;
    const bool may_be_definite = p->is_hermitian && problem_nonpositive_row(p) < 0;
    const bool is_split = p->share.rows.is_distributed,
               fits = !problem_is_sparse_and_large(p, LARGE);
    MethodList c = {.omits_direct = fits && is_split};
    if (is_split || problem_is_sparse_and_large(p, many_solves ? LARGE : SMALL)) {
        if (may_be_definite || !square)
            add(&c, WISP_METHOD_CG, !square);
        if (square) {
            add(&c, WISP_METHOD_BICGSTAB, false);
            add(&c, WISP_METHOD_GMRES, false);
        }
    }
    if (fits && !is_split)
        add_direct(&c, square, may_be_definite);
    else if (square)
        add(&c, WISP_METHOD_CG, true); /* slow, but works for any spectrum */
    return c;
}

MethodList method_list_named(const Problem *p, WispMethod method, WispError *error) {
    const long long rows = p->A->rows, cols = p->A->cols;
    MethodList c = {0};
    if (rows != cols && method != WISP_METHOD_QR && method != WISP_METHOD_CG)
        error_set(error, WISP_BAD_INPUT,
                  "%s needs a square matrix, and this is %lld×%lld; qr, cg or auto takes any",
                  method_names[method], rows, cols);
    else if (method_is_direct(method) && p->share.rows.is_distributed)
        error_set(error, WISP_BAD_INPUT,
                  "%s is a dense factorisation, which runs on one rank only; use cg, bicgstab, "
                  "gmres or auto",
                  method_names[method]);
    else if (method_is_direct(method) && problem_is_sparse_and_large(p, LARGE))
        error_set(
            error, WISP_BAD_INPUT,
            "%s would make this sparse %lld×%lld matrix dense; use cg, bicgstab, gmres or auto",
            method_names[method], rows, cols);
    else
        add(&c, method, method == WISP_METHOD_CG && rows != cols);
    return c;
}

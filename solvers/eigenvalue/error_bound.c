#include "solvers/eigenvalue/error_bound.h"

/* λ is an eigenvalue of A + E with ‖E‖ = ‖r‖, so this holds for any matrix, even a defective one.
 * Elsner, Linear Algebra Appl. 71 (1985). */
static double elsner_bound(double residual, double norm, int64_t n) {
    const double both = 2 * sqrt((double)n) * norm + residual;
    return residual == 0 ? 0 : both * pow(residual / both, 1 / (double)n);
}

/* The Collatz–Wielandt bound. If the off-diagonal entries of A have one sign and so does v, an
 * eigenvalue lies between the least and the greatest (A v)ᵢ / vᵢ. */
static double perron_bound(const HostEigenpair *pair, int64_t n) {
    double bound = 0;
    for (int64_t i = 0; i < n; i++) {
        const double element = creal(pair->v[0]) > 0 ? creal(pair->v[i]) : -creal(pair->v[i]);
        if (!(element > 0) || cimag(pair->v[i]) != 0)
            return (double)INFINITY;
        bound = fmax(bound, number_modulus(pair->r[i]) / element);
    }
    return bound;
}

bool eigen_error_bound(HostEigenpairs *right, MatrixStructure structure) {
    const int64_t n = right->n;
    bool is_loose = false;
    for (HostEigenpair *pair = right->pairs; pair < right->pairs + right->found.count; pair++) {
        const double plain = numbers_norm(pair->r, n);
        const double least =
            pair->preconditioned ? fmin(plain, numbers_norm(pair->preconditioned, n)) : plain;
        pair->error_bound = structure.is_hermitian ? least : elsner_bound(plain, structure.norm, n);
        if (structure.has_one_sign)
            pair->error_bound = fmin(pair->error_bound, perron_bound(pair, n));
        is_loose |= pair->error_bound > 100 * least && least < 1e-2 * structure.norm;
    }
    return is_loose;
}

/* |w|ᵀ|r|, for the better of a pair's two residuals. */
static double weighted_residual(const HostEigenpair *pair, const Number *w, int64_t n) {
    double plain = 0, preconditioned = pair->preconditioned ? 0 : (double)INFINITY;
    for (int64_t i = 0; i < n; i++) {
        const double weight = number_modulus(w[i]);
        plain += weight * number_modulus(pair->r[i]);
        preconditioned +=
            pair->preconditioned ? weight * number_modulus(pair->preconditioned[i]) : 0;
    }
    return fmin(plain, preconditioned);
}

/* For the exact left eigenvector w, the error of λ is wᴴr / wᴴv. Moduli make that a bound which no
 * diagonal scaling of A changes. The left residual s allows for the error of w, and makes the bound
 * large if w belongs to another eigenvalue. A Jordan block of order m needs a factor of m / 2. */
void eigen_error_tighten(HostEigenpairs *right, const HostEigenpairs *left) {
    const int64_t n = right->n;
    for (HostEigenpair *pair = right->pairs; pair < right->pairs + right->found.count; pair++)
        for (const HostEigenpair *mate = left->pairs; mate < left->pairs + left->found.count;
             mate++) {
            if (cabs(pair->value - conj(mate->value)) > pair->error_bound)
                continue;
            const double residuals =
                weighted_residual(pair, mate->v, n) + weighted_residual(mate, pair->v, n);
            const double bound = 4 * residuals / cabs(numbers_dot(mate->v, pair->v, n));
            pair->error_bound =
                fmin(pair->error_bound, bound + cabs(pair->value - conj(mate->value)));
        }
}

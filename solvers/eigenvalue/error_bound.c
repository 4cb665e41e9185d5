#include "solvers/eigenvalue/error_bound.h"

/* λ is an eigenvalue of A + E with ‖E‖ = ‖r‖, so this holds for any matrix, even a defective one.
 * Elsner, Linear Algebra Appl. 71 (1985). */
static double elsner_bound(double residual, double norm, int64_t n) {
    const double both = 2 * sqrt((double)n) * norm + residual;
    return residual == 0 ? 0 : both * pow(residual / both, 1 / (double)n);
}

/* The Collatz–Wielandt bound. If the off-diagonal entries of A have one sign and so does v, an
 * eigenvalue lies between the least and the greatest (A v)ᵢ / vᵢ. */
static double perron_bound(Engine *e, Distribution d, const HostEigenpair *pair) {
    const bool is_positive = distributed_any(e, d, d.count > 0 && creal(pair->v[0]) > 0);
    double bound = 0;
    for (int64_t i = 0; i < d.count; i++) {
        const double element = is_positive ? creal(pair->v[i]) : -creal(pair->v[i]);
        const bool has_sign = element > 0 && cimag(pair->v[i]) == 0;
        bound = has_sign ? fmax(bound, number_modulus(pair->r[i]) / element) : (double)INFINITY;
    }
    return distributed_max(e, d, bound);
}

bool eigen_error_bound(Engine *e, HostEigenpairs *right, MatrixStructure structure) {
    const Distribution d = right->d;
    bool is_loose = false;
    for (HostEigenpair *pair = right->pairs; pair < right->pairs + right->found.count; pair++) {
        const double plain = host_norm(e, d, pair->r);
        const double preconditioned =
            pair->preconditioned ? pair->preconditioned_norm : (double)INFINITY;
        const double least = structure.has_mass ? preconditioned : fmin(plain, preconditioned);
        pair->error_bound = structure.is_hermitian ? least
                            : structure.has_mass   ? (double)INFINITY
                                                   : elsner_bound(plain, structure.norm, d.whole);
        if (structure.has_one_sign)
            pair->error_bound = fmin(pair->error_bound, perron_bound(e, d, pair));
        is_loose |= pair->error_bound > 100 * fmin(plain, least) &&
                    fmin(plain, least) < 1e-2 * structure.norm && !structure.is_hermitian;
    }
    return is_loose;
}

/* |w|ᵀ|r|, for the better of a pair's two residuals. */
static double weighted_residual(Engine *e, Distribution d, const HostEigenpair *pair,
                                const Number *w) {
    double plain = 0, preconditioned = pair->preconditioned ? 0 : (double)INFINITY;
    for (int64_t i = 0; i < d.count; i++) {
        const double weight = number_modulus(w[i]);
        plain += weight * number_modulus(pair->r[i]);
        preconditioned +=
            pair->preconditioned ? weight * number_modulus(pair->preconditioned[i]) : 0;
    }
    plain = distributed_sum(e, d, plain);
    return fmin(plain, distributed_sum(e, d, preconditioned));
}

/* For the exact left eigenvector w, the error of λ is wᴴr / wᴴM v. Moduli make that a bound which
 * no diagonal scaling of A changes. The left residual s allows for the error of w, and makes the
 * bound large if w belongs to another eigenvalue. A Jordan block of order m needs a factor of m
 * / 2. */
void eigen_error_tighten(Engine *e, HostEigenpairs *right, const HostEigenpairs *left) {
    const Distribution d = right->d;
    for (HostEigenpair *pair = right->pairs; pair < right->pairs + right->found.count; pair++)
        for (const HostEigenpair *mate = left->pairs; mate < left->pairs + left->found.count;
             mate++) {
            if (cabs(pair->value - conj(mate->value)) > pair->error_bound)
                continue;
            double residuals = weighted_residual(e, d, pair, mate->v);
            residuals += weighted_residual(e, d, mate, pair->v);
            const double bound = 4 * residuals / cabs(host_dot(e, d, mate->v, pair->mv));
            pair->error_bound =
                fmin(pair->error_bound, bound + cabs(pair->value - conj(mate->value)));
        }
}

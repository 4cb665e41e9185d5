/* The eigenvalues at an end of a stored matrix's spectrum. Where they are clustered, Krylov–Schur
 * is slow. For a Hermitian matrix, a shift just outside that end then spreads them apart. */
#ifndef WISP_SOLVERS_DRIVER_SPECTRUM_END_H
#define WISP_SOLVERS_DRIVER_SPECTRUM_END_H

#include "solvers/driver/eigen_driver.h"

/* As eigen_driver_of_problem, for a target with no shift. */
HostEigenpairs spectrum_end(Engine *e, Pool *pool, const Problem *p, Target target,
                            const WispPowerOptions *options);

/* The same for one with a shift. If that is outside the spectrum, it may move nearer the end. */
HostEigenpairs spectrum_near(Engine *e, Pool *pool, const Problem *p, Target target,
                             const WispPowerOptions *options);

#endif

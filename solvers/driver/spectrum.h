/* Eigenvalues of a matrix on the host, of an operator, or of a random matrix, as wisp.h gives them.
 */
#ifndef WISP_SOLVERS_DRIVER_SPECTRUM_H
#define WISP_SOLVERS_DRIVER_SPECTRUM_H

#include "base/arrays.h"
#include "engine/engine.h"

/* These implement wisp_eigenpairs, wisp_operator_eigenpairs and wisp_power_random. */
bool spectrum_of_matrix(Engine *e, const WispMatrix *A, const WispMatrix *M, WispWhich which,
                        const WispPowerOptions *options, WispPowerResult *result, WispError *error);
bool spectrum_of_operator(Engine *e, const WispOperator *A, WispWhich which,
                          const WispPowerOptions *options, WispPowerResult *result,
                          WispError *error);
bool spectrum_of_random(Engine *e, int64_t n, const WispPowerOptions *options,
                        WispPowerResult *result, WispError *error);

#endif

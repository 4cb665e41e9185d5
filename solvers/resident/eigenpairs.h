/* The eigenpairs of a user's matrix or function that is already on the engine. */
#ifndef WISP_SOLVERS_RESIDENT_EIGENPAIRS_H
#define WISP_SOLVERS_RESIDENT_EIGENPAIRS_H

#include "solvers/driver/eigen_driver.h"
#include "solvers/resident/user_operator.h"

/* The operator has been probed. The caller checks the engine. */
HostEigenpairs resident_eigenpairs(Engine *e, Pool *pool, const UserOperator *u, Target target,
                                   const WispPowerOptions *options);

#endif

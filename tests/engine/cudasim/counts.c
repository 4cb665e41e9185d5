/* A simulated engine's module exports the counts, for the tests in Python. */
#include "tests/engine/cudasim/cudasim.h"

__attribute__((visibility("default"))) CudasimCounts simulator_counts(void) {
    return cudasim_counts();
}

/* The parts of a program that checks the engine's collective calls, on any number of ranks. */
#ifndef WISP_TESTS_RANKS_CHECKS_H
#define WISP_TESTS_RANKS_CHECKS_H

#include "engine/halo.h"
#include "physics/scene.h"

/* Each returns false after it has set the error, on every rank. */
bool check_halos(Engine *e, WispError *error);
bool check_failures(Communicator *c, WispError *error);
/* Prints, as JSON, what one step of a scene costs the rank that sends the most. */
bool print_traffic(Engine *e, const char *yaml, WispError *error);

bool load_scene(Scene *scene, const char *yaml, WispError *error);

/* Makes it a stand-in for a CUDA-aware MPI on the simulator, which takes addresses of the device's
 * memory, and counts the transfers that had one. */
Communicator *cuda_aware(Communicator *c);
long cuda_aware_transfers(void);

#endif

/* The terms of a scalar's budget: these, then each part of each side, and then each obstacle. */
#ifndef WISP_PHYSICS_DIAGNOSTICS_BUDGET_TERMS_H
#define WISP_PHYSICS_DIAGNOSTICS_BUDGET_TERMS_H

#include "physics/scene_scalars.h"

enum {
    BUDGET_EMITTERS,
    BUDGET_DECAY,
    BUDGET_WRITTEN,
    BUDGET_COMBUSTION,
    BUDGET_MOTION,
    BUDGET_FIRST_SIDE
};

static const char *const budget_term_names[BUDGET_FIRST_SIDE] = {"emitters", "decay", "written",
                                                                 "combustion", "motion"};

static inline int budget_term_of_part(const Scene *scene, int side, int part) {
    return BUDGET_FIRST_SIDE + scene_part_number(scene, side, part);
}

static inline int budget_term_of_obstacle(const Scene *scene, int obstacle) {
    return BUDGET_FIRST_SIDE + scene_part_count(scene) + obstacle;
}

static inline int budget_term_count(const Scene *scene) {
    return budget_term_of_obstacle(scene, scene->obstacles.count);
}

#endif

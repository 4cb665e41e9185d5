/* The scalars that the flow carries. Operators treat them all alike. */
#ifndef WISP_PHYSICS_SCALARS_H
#define WISP_PHYSICS_SCALARS_H

#include "physics/field.h"

typedef struct {
    const char *name;
    int index;      /* in the list, and in the scene's arrays of values for each scalar */
    bool is_active; /* false while nothing has set it; it is then zero, and is skipped */
    double diffusivity, decay, buoyancy;
    int64_t diffusion_misses; /* the steps in which its diffusion solve stopped short */
    Field field;
    Boundary boundary;
} CarriedScalar;

/* Density and temperature are the first two, at their WispField. It may not move. */
typedef struct {
    int count;
    CarriedScalar items[SCALAR_FIELDS];
} ScalarList;

#define FOR_SCALARS(q, list) \
    for (CarriedScalar *q = (list)->items; q < (list)->items + (list)->count; q++)

#define FOR_ACTIVE_SCALARS(q, list) \
    FOR_SCALARS (q, list)           \
        if (q->is_active)

/* The fields start as zeros. `u` decides where fluid enters an open side. */
void scalars_init(const Domain *d, Pool *pool, ScalarList *scalars, const VectorField *u);

#endif

/* The scalars that the flow carries. Operators treat them all alike.
 *
 * A field holds q, the concentration less its ambient value. A cell's fluid has the volume V = W +
 * E, in cells: W is the cell's open volume, and the excess E is what the fluxes have left there,
 * since no solve makes them exactly free of divergence. Transport conserves Σ q V and keeps the
 * bounds of q, both to rounding.
 */
#ifndef WISP_PHYSICS_SCALARS_H
#define WISP_PHYSICS_SCALARS_H

#include "physics/advection/region.h"
#include "physics/diagnostics/budget_terms.h"
#include "physics/diagnostics/tally.h"
#include "physics/field.h"
#include "physics/obstacles/obstacles.h"

typedef struct {
    double low, high;      /* of the values in the fluid; `high` is infinite if any is not finite */
    double stratification; /* the greatest N², where N is the buoyancy frequency in 1/s */
} ScalarRange;

typedef struct {
    const char *name;
    int index;      /* in the list, and in the scene's arrays of values for each scalar */
    bool is_active; /* false while nothing has set it; it is then zero, and has no storage */
    double diffusivity, decay, buoyancy, ambient;
    double *budget;           /* what each term has added to ∫ q, if that is kept */
    int64_t diffusion_misses; /* the steps in which its diffusion solve stopped short */
    bool has_missed;          /* whether one has in this step */
    Field field;
    Boundary boundary;
    Box support;       /* it is zero in every cell outside */
    Region reached;    /* the same, if transport was the last to change it; else it has no spans */
    ScalarRange range; /* as scalar_survey last found it */
    bool is_surveyed;  /* whether it has not changed since then */
} CarriedScalar;

/* Density and temperature are the first two, at their WispField. It may not move. */
typedef struct {
    int count;
    CarriedScalar *items;
    Tally *tally;  /* if budgets are kept */
    Field excess;  /* E; it is kept up to date only where some scalar is not zero */
    View spans[2]; /* for the Region that they occupy: a RowSpan for each row of the grid */
} ScalarList;

#define FOR_SCALARS(q, list) \
    for (CarriedScalar *q = (list)->items; q < (list)->items + (list)->count; q++)

#define FOR_ACTIVE_SCALARS(q, list) \
    FOR_SCALARS (q, list)           \
        if (q->is_active)

/* The fields start as zeros. */
void scalars_init(const Domain *d, Pool *pool, ScalarList *scalars);

/* Gives them the scene's properties, and its boundary conditions in the pool `conditions`. */
void scalars_adopt_scene(const Domain *d, Pool *pool, Pool *conditions, ScalarList *scalars,
                         const VectorField *u);
double scalars_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

void scalar_activate(const Domain *d, Pool *pool, CarriedScalar *q);

static inline const CarriedScalar *scalars_last_active(ScalarList *scalars) {
    const CarriedScalar *last = NULL;
    FOR_ACTIVE_SCALARS (q, scalars)
        last = q;
    return last;
}

static inline bool scalars_are_active(ScalarList *scalars) {
    return scalars_last_active(scalars) != NULL;
}

/* Puts up to `most` of the active ones into `batch`, from *next on, and returns their number. */
int scalars_next_batch(ScalarList *scalars, int *next, CarriedScalar *batch[], int most);

/* Where a reduction puts the Σ q V, in cells, that one term adds to a scalar with a budget. */
static inline Scalar scalar_budget_slot(const Domain *d, const ScalarList *scalars,
                                        const CarriedScalar *q, int term) {
    return tally_slot(scalars->tally, &q->budget[term], domain_cell_volume(d));
}

/* As field_write, for a kernel that changes no value outside `changed`. */
View scalar_write(CarriedScalar *q, Box changed);

/* Finds the range of an active scalar, and shrinks its support. It waits for the engine. */
ScalarRange scalar_survey(const Domain *d, const Obstacles *o, CarriedScalar *q);

/* The same for all that have changed, in two parts, so that the caller can read other results in
 * the same wait. The first returns how many consecutive results it writes. */
int scalars_start_surveys(const Domain *d, const Obstacles *o, ScalarList *scalars, Scalar results);
void scalars_finish_surveys(const Domain *d, ScalarList *scalars, const ScalarValue *results);

static inline double range_magnitude(ScalarRange range) {
    return fmax(-range.low, range.high);
}

/* Sets the boundary values to those of time t. */
void scalars_set_boundary_time(const Domain *d, ScalarList *scalars, double t);

/* The largest E / W that output shows. */
static inline double scalars_shown_excess(const Domain *d) {
    return fmax(0.9 * d->scene->solver.tolerance, 16 * (double)REAL_EPSILON);
}

/* Puts q V / W into the field `to`, and returns it. These are the values that users see, so their
 * sum over the open volumes is the conserved total. So that they also keep their bounds to the
 * tolerance, E counts only up to the limit above. Transport corrects its fluxes before that hides
 * much. */
View scalar_output(const Domain *d, const Obstacles *o, const ScalarList *scalars, int index,
                   View to);

/* Makes those values the concentrations, and the excess zero. */
void scalars_absorb_excess(const Domain *d, const Obstacles *o, ScalarList *scalars);

/* q = keep · q + change within `cells`, where `change` may be empty. It sums what that adds to
 * Σ q V. */
void scalar_change(const Domain *d, const Obstacles *o, const ScalarList *scalars, CarriedScalar *q,
                   Box cells, double keep, View change, Scalar added);

/* Σ q V, times the volume of a cell. It waits for the engine. */
double scalar_integral(const Domain *d, const Obstacles *o, const ScalarList *scalars, int index);

/* Restoring activates any scalar that a program had set. */
void scalars_serialize(const Domain *d, Pool *pool, ScalarList *scalars, Serializer *s);

#endif

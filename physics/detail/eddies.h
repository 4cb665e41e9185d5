/* The velocity on the grid of the detail: the flow's, and small eddies.
 *
 * As in wavelet turbulence (Kim, Thürey, James and Gross, SIGGRAPH 2008), the eddies are octaves of
 * noise with Kolmogorov's spectrum, which the flow carries, and whose strength follows the flow's
 * smallest scales. Here that strength multiplies the potential, so the eddies stay free of
 * divergence. Two patterns take turns, and each is renewed while it is faded out. */
#ifndef WISP_PHYSICS_DETAIL_EDDIES_H
#define WISP_PHYSICS_DETAIL_EDDIES_H

#include "physics/detail/refiner.h"
#include "physics/flow.h"

enum { EDDY_PATTERNS = 2, EDDY_ROWS = 4 };

typedef struct {
    Refinement r;
    Velocity flux;                  /* through the whole of each coarse face, in the last step */
    View amplitude;                 /* coarse, m/s */
    Velocity shifts[EDDY_PATTERNS]; /* coarse: from each centre to where its fluid was, in cells */
    double age;                     /* in lifetimes of a pattern */
    View rows[EDDY_ROWS];           /* for refinement */
} Eddies;

Eddies eddies_create(const Domain *coarse, const Domain *fine, Pool *pool);
double eddies_storage(const WispGrid *coarse, int factor); /* in Reals */

/* Follows the step that the flow has just taken. `speed` is about its greatest. */
void eddies_follow(Flow *flow, Eddies *eddies, double speed, double dt);

/* Sets the velocity of that step on the faces of some fine cells. */
void eddies_set_velocity(Flow *flow, Eddies *eddies, const Domain *fine, const Region *cells,
                         Velocity u);

/* Sets the flow's present velocity on all of them, with no eddies. */
void eddies_copy_velocity(Flow *flow, Eddies *eddies, const Domain *fine, Velocity u);

void eddies_serialize(const Domain *coarse, Eddies *eddies, Serializer *s);

#endif

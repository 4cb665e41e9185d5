/* A field of accelerations that a program has added for one frame. */
#ifndef WISP_PHYSICS_SMOKE_ADDED_FORCE_H
#define WISP_PHYSICS_SMOKE_ADDED_FORCE_H

#include "physics/field.h"

typedef struct {
    Velocity faces;  /* m/s²; it has no storage until it is first needed */
    bool is_due;     /* if not, the values are left over from an earlier frame */
    double greatest; /* a bound on its length */
} AddedForce;

/* Adds values at the cell centres, laid out as field_export.h says. `greatest` bounds their length.
 */
void added_force_add(const Domain *d, Pool *pool, AddedForce *force, View values, double greatest);

/* A checkpoint holds it only while it is due. */
void added_force_serialize(const Domain *d, Pool *pool, AddedForce *force, Serializer *s);

#endif

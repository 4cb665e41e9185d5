#include "physics/smoke/added_force.h"

#include "physics/field_import.h"
#include "physics/smoke/body_forces.h"

static void make_due(const Domain *d, Pool *pool, AddedForce *force) {
    if (force->is_due)
        return;
    if (!force->faces.along[0].address)
        force->faces = domain_zero_velocity(d, pool);
    FOR_AXES (axis, &d->grid)
        domain_clear(d, force->faces.along[axis]);
    force->is_due = true;
    force->greatest = 0;
}

void added_force_add(const Domain *d, Pool *pool, AddedForce *force, View values, double greatest) {
    make_due(d, pool, force);
    force->greatest += greatest;
    const View scratch = scratch_acquire(d->scratch, "component of an added force");
    FOR_AXES (axis, &d->grid) {
        Field component = field_at_centers(scratch);
        field_import_component(d, field_write(&component), values, 3, axis);
        add_to_faces(d, force->faces.along[axis], axis, &component, 1);
    }
    scratch_release(d->scratch, scratch);
}

void added_force_serialize(const Domain *d, Pool *pool, AddedForce *force, Serializer *s) {
    static const char *const greatest = "added_force/greatest";
    if (serializer_finds(s, greatest))
        make_due(d, pool, force);
    if (!force->is_due)
        return;
    serialize_doubles(s, greatest, &force->greatest, 1);
    serialize_velocity(s, "added_force", &d->grid, force->faces);
}

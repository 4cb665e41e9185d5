#include "physics/scalars.h"

#include "base/fields.h"

/* Whether the scene ever makes this scalar anything but zero. */
static bool scene_sets(const Scene *scene, int index) {
    bool sets =
        quantity_is_nonzero(scene->initial.scalar[index]) || scene->initial.stored_scalar[index];
    sets |= index == WISP_DENSITY && scene->model == MODEL_SCHROEDINGER;
    for (int n = 0; n < scene->emitters.count; n++) {
        const Emitter *emitter = scene_emitter(scene, n);
        sets |= quantity_is_nonzero(emitter->scalar[index]) ||
                (index == WISP_DENSITY && quantity_is_nonzero(emitter->rate));
    }
    for (int side = 0; side < 2 * scene->grid.dimensions; side++)
        sets |= quantity_is_nonzero(scene->domain.sides[side / 2][side % 2].scalar[index]);
    return sets;
}

void scalars_init(const Domain *d, Pool *pool, ScalarList *scalars, const VectorField *u) {
    const Scene *scene = d->scene;
    scalars->count = SCALAR_FIELDS;
    for (int n = 0; n < scalars->count; n++) {
        CarriedScalar *q = &scalars->items[n];
        *q = (CarriedScalar){
            .name = field_names[n],
            .index = n,
            .is_active = scene_sets(scene, n),
            .diffusivity = scene->fluid.diffusivity[n],
            .decay = scene->fluid.decay[n],
            .buoyancy = scene->fluid.buoyancy[n],
            .field = {domain_zeros(d, pool), AT_CENTERS, &q->boundary, GHOSTS_STALE},
            .boundary = boundary_of_scalar(d, pool, n, u->along)};
    }
}

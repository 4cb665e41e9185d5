#include "physics/advection/mass_fixer.h"

#include "physics/advection/mass_fixer_kernels.h"
#include "physics/obstacles/wall_conditions.h"

double mass_fix(const Domain *d, const Obstacles *o, Field *field, double deficit) {
    enum { NEAR_ROUNDS = 2, ROUNDS = 4 };
    MassFixerArgs args = {d->grid, o->cut_cells, field_write(field),
                          scratch_acquire(d->scratch, "mass fixer's capacity"),
                          .sign = deficit > 0 ? 1 : -1};
    for (int round = 0; round < ROUNDS && deficit != 0; round++) {
        const bool is_near = round < NEAR_ROUNDS;
        const Box box = is_near ? obstacles_points(d, o, AT_CENTERS) : grid_cells(&d->grid);
        Field insulated = field_at_centers(args.field);
        args.field = field_read(d, &insulated, GHOSTS_FOR_ADVECTION);
        args.reach = is_near ? 2 : MAX_WALL_DISTANCE;
        REDUCE(d->e, d->result, mass_fixer_capacity, box, &args);
        const double capacity = scalar_read(d->e, d->result),
                     added = fmin(fabs(deficit), capacity / 2);
        args.share = (Real)(capacity > 0 ? added / capacity : 0);
        LAUNCH(d->e, mass_fixer_apply, box, &args);
        deficit -= copysign(added, deficit);
    }
    scratch_release(d->scratch, args.capacity);
    wall_conditions_apply(d, o, field);
    return deficit;
}

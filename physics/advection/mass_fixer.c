#include "physics/advection/mass_fixer.h"

#include "physics/advection/mass_fixer_kernels.h"
#include "physics/boundary/boundary_conditions.h"
#include "physics/obstacles/wall_conditions.h"

double refund(const Flow *f, int scalar, double owed) {
    enum { NEAR_ROUNDS = 2, ROUNDS = 4 };
    RefundArgs args = {f->grid, f->solids, f->scalar[scalar], f->spare[0],
                       .sign = owed > 0 ? 1 : -1};
    for (int round = 0; round < ROUNDS && owed != 0; round++) {
        const Box cells = grid_cells(&f->grid),
                  box = round < NEAR_ROUNDS ? box_within(f->near_solids, cells) : cells;
        args.reach = round < NEAR_ROUNDS ? 2 : SOLIDS_FAR;
        ghosts_fill(f, args.field, HOLDS_DERIVED);
        REDUCE(f->e, f->result, refund_room, box, &args);
        const double room = scalar_read(f->e, f->result), paid = fmin(fabs(owed), room / 2);
        args.share = (Real)(room > 0 ? paid / room : 0);
        LAUNCH(f->e, refund_pay, box, &args);
        owed -= copysign(paid, owed);
    }
    contact_extend(f, args.field);
    ghosts_fill(f, args.field, HOLDS_SCALAR + scalar);
    return owed;
}

#include "physics/readout.h"

#include "base/fields.h"
#include "physics/readout_kernels.h"

int64_t readout_storage(const WispGrid *grid) {
    const int64_t row = 3 * grid->cells[0], rows = grid->cells[1] * grid->cells[2];
    const int64_t fitting = (1 << 22) / row + 1;
    return row * (rows < fitting ? rows : fitting);
}

static int kind_of(WispField field) {
    return field == WISP_VELOCITY    ? READ_VELOCITY
           : field == WISP_VORTICITY ? READ_VORTICITY
           : field == WISP_SOLID     ? READ_SOLID
                                     : READ_SCALAR;
}

void readout_field(const Flow *f, Array staging, WispField field, View scalar, Real *to) {
    const int *n = f->grid.n, rows = n[1] * n[2];
    const int64_t row = (int64_t)n[0] * field_components(field);
    ReadoutArgs args = {f->grid, kind_of(field), f->solids,        f->u,
                        scalar,  staging.view,   (Real)(1 / f->h), 0};
    if (f->solids_are_soft)
        args.solids.velocity = f->u;
    while (args.first_row < rows && engine_ok(f->e)) {
        const int count = int_min((int)(staging.count / row), rows - args.first_row);
        LAUNCH(f->e, readout_pack, box_of(n[0], count, 1), &args);
        array_download(f->e, to + args.first_row * row, array_part(f->e, staging, 0, count * row));
        args.first_row += count;
    }
}

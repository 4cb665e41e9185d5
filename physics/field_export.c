#include "physics/field_export.h"

#include "base/fields.h"
#include "physics/field_export_kernels.h"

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

static ReadoutArgs readout_args(const Flow *f, WispField field, View scalar, View to) {
    ReadoutArgs args = {f->grid, kind_of(field), f->solids, f->u, scalar, to, (Real)(1 / f->h), 0};
    if (f->solids_are_soft)
        args.solids.velocity = f->u;
    return args;
}

void readout_field(const Flow *f, Array staging, WispField field, View scalar, Real *to) {
    const int *n = f->grid.n, rows = n[1] * n[2];
    const int64_t row = (int64_t)n[0] * field_components(field);
    ReadoutArgs args = readout_args(f, field, scalar, staging.view);
    while (args.first_row < rows && engine_ok(f->e)) {
        const int count = int_min((int)(staging.count / row), rows - args.first_row);
        LAUNCH(f->e, readout_pack, box_of(n[0], count, 1), &args);
        array_download(f->e, to + args.first_row * row, array_part(f->e, staging, 0, count * row));
        args.first_row += count;
    }
}

void readout_floats(const Flow *f, WispField field, View scalar, const Outlet *to, WispSpan *span) {
    const int *n = f->grid.n, rows = n[1] * n[2];
    ReadoutArgs args = readout_args(f, field, scalar, to->room.view);
    Extremes all = extremes_none(), part = all;
    while (args.first_row < rows && engine_ok(f->e)) {
        const int count = int_min((int)(to->room.count / n[0]), rows - args.first_row);
        REDUCE(f->e, f->result, readout_show, box_of(n[0], count, 1), &args);
        outlet_send(to, (int64_t)args.first_row * n[0], (int64_t)count * n[0]);
        if (span)
            scalar_download(f->e, &part, f->result, sizeof part);
        all = extremes_join(all, part);
        args.first_row += count;
    }
    if (span)
        *span = (WispSpan){(float)all.low, (float)all.high};
}

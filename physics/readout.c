#include "physics/readout.h"

#include "physics/readout_kernels.h"

int64_t readout_storage(const WispGrid *grid) {
    const int64_t row = 3 * grid->cells[0], rows = grid->cells[1] * grid->cells[2];
    const int64_t fitting = (1 << 22) / row + 1;
    return row * (rows < fitting ? rows : fitting);
}

static void read_rows(const Flow *f, Array staging, int kind, View scalar, Real *to) {
    const int *n = f->grid.n, rows = n[1] * n[2];
    const int64_t row = (int64_t)n[0] * (kind == READ_SCALAR ? 1 : 3);
    ReadoutArgs args = {f->grid, kind, f->u, scalar, staging.view, (Real)(1 / f->h), 0};
    while (args.first_row < rows && engine_ok(f->e)) {
        const int count = int_min((int)(staging.count / row), rows - args.first_row);
        LAUNCH(f->e, readout_pack, box_of(n[0], count, 1), &args);
        array_download(f->e, to + args.first_row * row, array_part(f->e, staging, 0, count * row));
        args.first_row += count;
    }
}

void readout_scalar(const Flow *f, Array staging, View field, Real *to) {
    read_rows(f, staging, READ_SCALAR, field, to);
}

void readout_velocity(const Flow *f, Array staging, Real *to) {
    read_rows(f, staging, READ_VELOCITY, (View){0}, to);
}

void readout_vorticity(const Flow *f, Array staging, Real *to) {
    read_rows(f, staging, READ_VORTICITY, (View){0}, to);
}

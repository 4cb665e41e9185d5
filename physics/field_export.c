#include "physics/field_export.h"

#include "base/fields.h"
#include "physics/field_export_kernels.h"

int64_t field_export_storage(const WispGrid *grid) {
    const int64_t row =
                      3 * grid->cells[0] + 3 * (grid->cells[0] == 0), /* a rank may have no cells */
        rows = grid->cells[1] * grid->cells[2] + (grid->cells[1] * grid->cells[2] == 0);
    const int64_t wanted = (int64_t)fmin(fmax((double)row * (double)rows / 24, 1 << 18), 1 << 22);
    const int64_t fitting = wanted / row + 1;
    return row * (rows < fitting ? rows : fitting);
}

static int kind_of(WispField field) {
    return field == WISP_VELOCITY    ? EXPORT_VELOCITY
           : field == WISP_VORTICITY ? EXPORT_VORTICITY
           : field == WISP_SOLID     ? EXPORT_SOLID
                                     : EXPORT_SCALAR;
}

static ExportArgs export_args(const Domain *d, const Obstacles *o, FieldSource source, View to) {
    ExportArgs args = {d->grid, kind_of(source.field), o->cut_cells,  source.u, source.values,
                       to,      (Real)(1 / d->h),      .first_row = 0};
    if (o->are_permeable)
        args.cut_cells.wall_velocity = source.u;
    return args;
}

/* For values as users read them. */
static ExportArgs output_args(const Domain *d, const Obstacles *o, FieldSource source, View to) {
    ExportArgs args = export_args(d, o, source, to);
    args.in_solids = source.field == WISP_PRESSURE ? (Real)NAN : 0;
    args.ambient = (Real)scene_field_ambient(d->scene, source.field);
    return args;
}

static Box all_rows(const Domain *d) {
    const Box block = grid_block(&d->grid);
    return box_of(box_length(block, 0), box_length(block, 1) * box_length(block, 2), 1);
}

void field_pack(const Domain *d, const Obstacles *o, FieldSource source, View to) {
    const ExportArgs args = output_args(d, o, source, to);
    LAUNCH(d->e, export_pack, all_rows(d), &args);
}

void field_sample(const Domain *d, const Obstacles *o, FieldSource source, View mean, View variance,
                  double share) {
    ExportArgs args = export_args(d, o, source, mean);
    args.variance = variance;
    args.share = (Real)share;
    LAUNCH(d->e, export_sample, all_rows(d), &args);
}

void field_export(const Domain *d, const Obstacles *o, FieldSource source, Array staging,
                  Real *to) {
    const Box block = grid_block(&d->grid);
    const int length = box_length(block, 0), rows = box_length(block, 1) * box_length(block, 2);
    const int64_t row = (int64_t)length * field_components(source.field);
    ExportArgs args = output_args(d, o, source, staging.view);
    while (length > 0 && args.first_row < rows && engine_ok(d->e)) {
        const int count = int_min((int)(staging.count / row), rows - args.first_row);
        LAUNCH(d->e, export_pack, box_of(length, count, 1), &args);
        array_download(d->e, to + args.first_row * row, array_part(d->e, staging, 0, count * row));
        args.first_row += count;
    }
}

void field_display(const Domain *d, const Obstacles *o, FieldSource source, const DisplayOutput *to,
                   WispSpan *span) {
    const Box block = grid_block(&d->grid);
    const int length = box_length(block, 0), rows = box_length(block, 1) * box_length(block, 2);
    ExportArgs args = export_args(d, o, source, to->floats.view);
    Extremes all = extremes_none(), part = all;
    while (length > 0 && args.first_row < rows && engine_ok(d->e)) {
        const int count = int_min((int)(to->floats.count / length), rows - args.first_row);
        REDUCE(d->e, d->result, export_for_display, box_of(length, count, 1), &args);
        display_output_send(to, (int64_t)args.first_row * length, (int64_t)count * length);
        if (span)
            scalar_download(d->e, &part, d->result, sizeof part);
        all = extremes_join(all, part);
        args.first_row += count;
    }
    if (span)
        *span = (WispSpan){(float)all.low, (float)all.high};
}

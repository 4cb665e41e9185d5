#include "physics/advection/occupancy.h"

#include "physics/advection/occupancy_kernels.h"

static Box rows_of(Box box) {
    return (Box){{box.low[1], box.low[2], 0}, {box.high[1], box.high[2], 1}};
}

/* Each pass reads the spans that the last one wrote, and writes the other array. */
static View spare_spans(ScalarList *scalars) {
    const View spare = scalars->spans[1];
    scalars->spans[1] = scalars->spans[0];
    return scalars->spans[0] = spare;
}

enum { WORK_OF_A_ROW = 64 };

Region occupied_region(const Domain *d, ScalarList *scalars, Box supplied) {
    supplied = domain_cells_near(d, supplied, 0);
    OccupancyArgs args = {d->grid, .from.box = supplied, .to = {supplied, spare_spans(scalars)}};
    FOR_ACTIVE_SCALARS (q, scalars)
        args.to.box = box_union(args.to.box, q->support);
    CarriedScalar *batch[SCALARS_AT_ONCE];
    for (int next = 0, count;
         (count = scalars_next_batch(scalars, &next, batch, SCALARS_AT_ONCE));) {
        for (int n = 0; n < count; n++) {
            args.q[n] = field_interior(&batch[n]->field);
            args.support[n] = batch[n]->reached.spans.address ? batch[n]->reached
                                                              : (Region){.box = batch[n]->support};
        }
        LAUNCH_HEAVY(d->e, occupancy_find, rows_of(args.to.box), WORK_OF_A_ROW, &args);
        args.from = args.to;
    }
    ranks_join_spans(d->e,
                     (Array){args.to.spans, box_points(rows_of(args.to.box)), sizeof(RowSpan)});
    FOR_ACTIVE_SCALARS (q, scalars)
        q->reached = (Region){0};
    return args.to;
}

void region_grow(const Domain *d, ScalarList *scalars, Region *region, int cells) {
    Box box = domain_grow(d, region->box, cells);
    box.low[0] &= -8; /* as region_cells does */
    box.high[0] = (box.high[0] + 7) & -8;
    box = domain_cells_near(d, box, 0);
    for (int axis = 1; axis < 3; axis++) {
        const OccupancyArgs args = {
            d->grid, *region, {box, spare_spans(scalars)}, .axis = axis, cells};
        LAUNCH_HEAVY(d->e, occupancy_grow, rows_of(box), WORK_OF_A_ROW, &args);
        *region = args.to;
    }
}

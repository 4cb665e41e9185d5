#include "physics/smoke/combustion.h"

#include "physics/smoke/combustion_kernels.h"

static CarriedScalar *fuel_of(const Domain *d, const ScalarList *scalars) {
    return &scalars->items[d->scene->scalars.fuel];
}

static BurnArgs burn_args(const Domain *d, const ScalarList *scalars, double share) {
    const CarriedScalar *temperature = &scalars->items[WISP_TEMPERATURE];
    return (BurnArgs){d->grid,
                      .fuel = field_interior(&fuel_of(d, scalars)->field),
                      field_interior(&temperature->field),
                      .excess = field_interior(&scalars->excess),
                      .ignition = (Real)(d->scene->combustion.ignition - temperature->ambient),
                      (Real)share};
}

static void widen(ScalarRange *range, double change) {
    *(change > 0 ? &range->high : &range->low) += change;
}

void combustion_burn(const Domain *d, const Obstacles *o, ScalarList *scalars, VolumeSource *source,
                     double *volumes, double dt) {
    const Combustion *c = &d->scene->combustion;
    CarriedScalar *fuel = fuel_of(d, scalars), *temperature = &scalars->items[WISP_TEMPERATURE],
                  *density = &scalars->items[WISP_DENSITY];
    const Box cells = fuel->support;
    const double share = -expm1(-c->rate * dt);
    if (box_points(cells) == 0)
        return;
    BurnArgs args = burn_args(d, scalars, share);
    args.cut_cells = o->cut_cells;
    args.fuel = scalar_write(fuel, cells);
    args.temperature = scalar_write(temperature, cells);
    args.density = scalar_write(density, cells);
    args.heat = (Real)c->heat;
    args.smoke = (Real)c->smoke;
    args.expands = source->rate.address && c->expansion != 0;
    args.source = args.expands ? volume_source_write(source, cells) : (View){0};
    args.expansion = (Real)(c->expansion * d->h / dt);
    DOMAIN_REDUCE(d, d->result, burn_fuel, cells, &args);
    widen(&temperature->range, c->heat * share * fuel->range.high);
    widen(&density->range, c->smoke * share * fuel->range.high);
    if (!volumes)
        return;
    const double burnt = scalar_read(d->e, d->result) * domain_cell_volume(d);
    fuel->budget[BUDGET_COMBUSTION] -= burnt;
    temperature->budget[BUDGET_COMBUSTION] += c->heat * burnt;
    density->budget[BUDGET_COMBUSTION] += c->smoke * burnt;
    volumes[BUDGET_COMBUSTION] += c->expansion * burnt;
}

void combustion_make_flame(const Domain *d, const ScalarList *scalars, View values) {
    BurnArgs args = burn_args(d, scalars, d->scene->combustion.rate);
    args.fuel = values;
    DOMAIN_LAUNCH(d, burn_show_flame, fuel_of(d, scalars)->support, &args);
}

double combustion_total_flame(const Domain *d, const Obstacles *o, const ScalarList *scalars) {
    BurnArgs args = burn_args(d, scalars, d->scene->combustion.rate);
    args.cut_cells = o->cut_cells;
    DOMAIN_REDUCE(d, d->result, burn_sum_flame, fuel_of(d, scalars)->support, &args);
    return scalar_read(d->e, d->result) * domain_cell_volume(d);
}

double combustion_greatest_buoyancy(const Domain *d, const Obstacles *o, ScalarList *scalars,
                                    double span) {
    const Combustion *c = &d->scene->combustion;
    const double *buoyancy = d->scene->fluid.buoyancy;
    return fabs(c->heat * buoyancy[WISP_TEMPERATURE] + c->smoke * buoyancy[WISP_DENSITY]) *
           -expm1(-c->rate * span) * fmax(scalar_survey(d, o, fuel_of(d, scalars)).high, 0);
}

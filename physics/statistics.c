#include "physics/statistics.h"

void statistics_init(const Domain *d, Pool *pool, Statistics *s) {
    s->fields = scene_statistics(d->scene);
    FOR_FIELDS_IN (field, s->fields)
        for (int which = 0; which < WISP_STATISTIC_COUNT; which++) {
            const int64_t bytes = field_components(field) * (int64_t)sizeof(Real);
            s->moments[field][which] =
                pool_keep(d->e, pool, array_new(d->e, box_points(grid_block(&d->grid)), bytes));
            array_clear(d->e, s->moments[field][which]);
        }
}

double statistics_storage(const Scene *scene, const WispGrid *grid) {
    double components = 0;
    FOR_FIELDS_IN (field, scene_statistics(scene))
        components += WISP_STATISTIC_COUNT * field_components(field);
    return components * (double)grid->cells[0] * (double)grid->cells[1] * (double)grid->cells[2];
}

void statistics_settle(Flow *f, Statistics *s) {
    if (!(s->owed > 0))
        return;
    s->seconds += s->owed;
    FOR_FIELDS_IN (field, s->fields)
        flow_sample(f, field, s->moments[field][WISP_MEAN].view, s->moments[field][WISP_RMS].view,
                    s->owed / s->seconds);
    s->owed = 0;
}

/* Of a step in which they begin, the start's share is less than half. */
void statistics_begin_step(Flow *f, Statistics *s, double t, double dt) {
    const double counted = fmin(t + dt - or_zero(f->domain.scene->output.statistics.from), dt);
    if (!s->fields || !(counted > 1e-9 * dt))
        return;
    const double first = counted * counted / (2 * dt);
    s->owed += first;
    statistics_settle(f, s);
    s->owed = counted - first;
}

void statistics_read(const Domain *d, const Statistics *s, WispField field, WispStatistic which,
                     Real *to) {
    const Array stored = s->moments[field][which];
    const Real ambient = (Real)scene_field_ambient(d->scene, field);
    array_download(d->e, to, stored);
    for (int64_t n = 0; n < stored.count * field_components(field); n++)
        to[n] = s->seconds == 0      ? (Real)NAN
                : which == WISP_MEAN ? to[n] + ambient
                                     : real_sqrt(to[n]);
}

void statistics_serialize(const Domain *d, Statistics *s, Serializer *serializer) {
    static const char *const groups[] = {"statistics/mean", "statistics/variance"};
    if (!s->fields)
        return;
    serialize_doubles(serializer, "statistics/seconds", &s->seconds, 1);
    serialize_doubles(serializer, "statistics/owed", &s->owed, 1);
    FOR_FIELDS_IN (field, s->fields)
        for (int which = 0; which < WISP_STATISTIC_COUNT; which++)
            serialize_cells(serializer,
                            serializer_path(groups[which], scene_field_name(d->scene, field)).text,
                            &d->grid, s->moments[field][which]);
}

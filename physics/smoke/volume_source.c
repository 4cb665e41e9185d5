#include "physics/smoke/volume_source.h"

#include "physics/smoke/volume_source_kernels.h"

VolumeSource volume_source_create(const Domain *d, Pool *pool) {
    if (!scene_makes_volume(d->scene) || d->scene->is_detail)
        return (VolumeSource){0};
    const View rate = domain_zeros(d, pool);
    return (VolumeSource){rate, .debt = domain_zeros(d, pool)};
}

double volume_source_storage(const Scene *scene, const WispGrid *grid) {
    return 2 * (scene_makes_volume(scene) && !scene->is_detail) *
           field_storage(grid->cells, grid->dimensions);
}

void volume_source_restart(const Domain *d, const Obstacles *o, VolumeSource *source, double dt) {
    const VolumeSourceArgs args = {d->grid,
                                   o->cut_cells,
                                   source->rate,
                                   source->debt,
                                   (Real)((source->seconds - dt) / 2 / d->h),
                                   (Real)fmin(dt * d->scene->time.fps, 1),
                                   .speed = (Real)(d->h / dt)};
    DOMAIN_LAUNCH(d, volume_source_carry, source->cells, &args);
    source->seconds = dt;
}

View volume_source_write(VolumeSource *source, Box cells) {
    source->cells = box_union(source->cells, cells);
    return source->rate;
}

void volume_source_dilute(const Domain *d, const Obstacles *o, const VolumeSource *source,
                          ScalarList *scalars, double dt) {
    if (box_points(source->cells) == 0)
        return;
    VolumeSourceArgs args = {d->grid, o->cut_cells, source->rate, .courant = (Real)(dt / d->h),
                             .excess = field_write(&scalars->excess)};
    FOR_ACTIVE_SCALARS (q, scalars) {
        args.q = scalar_write(q, box_of(0, 0, 0));
        args.moves_volume = q == scalars_last_active(scalars);
        DOMAIN_LAUNCH(d, volume_source_add, source->cells, &args);
    }
}

void volume_source_serialize(const Domain *d, VolumeSource *source, Serializer *s) {
    if (!source->rate.address)
        return;
    serialize_field(s, "source/rate", &d->grid, source->rate);
    serialize_field(s, "source/debt", &d->grid, source->debt);
    serialize_doubles(s, "source/seconds", &source->seconds, 1);
    serialize_cell_box(s, "source/cells", &d->grid, &source->cells);
}

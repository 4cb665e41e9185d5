#include "io/frames/statistics.h"

#include "io/frames/writer_state.h"

/* Changes wait in memory until a commit. */
enum { MAX_PENDING_BYTES = 64 << 20 };

static ShortText path_of(const Scene *scene, WispField field, WispStatistic which) {
    ShortText path;
    text_format(path.text, sizeof path.text, "/statistics/%s/%s",
                which == WISP_MEAN ? "mean" : "rms", scene_field_name(scene, field));
    return path;
}

H5Series statistics_series(const FramesHeader *header, WispField field) {
    H5Series series = layout_field_shape(&header->scene->grid, field);
    series.type = layout_series(header, field).type;
    return series;
}

static void create_dataset(H5File *f, const char *path, const H5Series *series) {
    const H5ErrorHandler before = h5_enter();
    const hid_t space = h5_checked(f, H5Screate_simple(series->rank - 1, series->shape + 1, NULL));
    const hid_t creation = h5_checked(f, H5Pcreate(H5P_DATASET_CREATE));
    h5_checked(f, H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    h5_checked(f, H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &(double){(double)NAN}));
    h5_checked(f, H5Pset_obj_track_times(creation, false));
    h5_release(f, h5_checked(f, H5Dcreate2(f->id, path, series->type, space, H5P_DEFAULT, creation,
                                           H5P_DEFAULT)));
    h5_release(f, creation);
    h5_release(f, space);
    h5_leave(before);
}

static void set_times(H5File *f, const Scene *scene, double t) {
    const double from = or_zero(scene->output.statistics.from);
    h5_write_attribute(f, "/statistics", "times", H5T_NATIVE_DOUBLE, 2,
                       (double[]){from, fmax(t, from)});
}

void statistics_create(H5File *f, const FramesHeader *header) {
    const Scene *scene = header->scene;
    if (!scene_statistics(scene))
        return;
    h5_create_group(f, "/statistics");
    h5_create_group(f, "/statistics/mean");
    h5_create_group(f, "/statistics/rms");
    set_times(f, scene, 0);
    FOR_FIELDS_IN (field, scene_statistics(scene))
        for (WispStatistic which = 0; which < WISP_STATISTIC_COUNT && h5_ok(f); which++) {
            const H5Series series = statistics_series(header, field);
            const ShortText path = path_of(scene, field, which);
            create_dataset(f, path.text, &series);
            h5_write_text_attribute(f, path.text, "units", scene_field_unit(scene, field));
        }
}

bool frames_write_statistic(FrameWriter *w, WispField field, WispStatistic which, Block box,
                            const void *values, WispError *error) {
    H5File *f = &w->file;
    const H5Series series = statistics_series(&w->header, field);
    const hsize_t start[4] = {(hsize_t)box.first[2], (hsize_t)box.first[1], (hsize_t)box.first[0]},
                  count[4] = {(hsize_t)box.count[2], (hsize_t)box.count[1], (hsize_t)box.count[0],
                              3};
    const H5ErrorHandler before = h5_enter();
    const hid_t set =
        h5_checked(f, H5Dopen2(f->id, path_of(w->header.scene, field, which).text, H5P_DEFAULT));
    const hid_t to = h5_checked(f, H5Dget_space(set));
    const hid_t from = h5_checked(f, H5Screate_simple(series.rank - 1, count, NULL));
    h5_checked(f, H5Sselect_hyperslab(to, H5S_SELECT_SET, start, NULL, count, NULL));
    h5_checked(f, H5Dwrite(set, series.type, from, to, H5P_DEFAULT, values));
    h5_release(f, from);
    h5_release(f, to);
    h5_release(f, set);
    h5_leave(before);
    if (w->bytes.change_bytes > MAX_PENDING_BYTES)
        h5_flush(f);
    return writer_is_ok(w, error);
}

bool frames_date_statistics(FrameWriter *w, double t, WispError *error) {
    set_times(&w->file, w->header.scene, t);
    h5_flush(&w->file);
    return writer_is_ok(w, error);
}

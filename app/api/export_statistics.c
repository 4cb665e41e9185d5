/* Copies a simulation's means and rms into its frame file, a box at a time. */
#include <stdlib.h>

#include "app/api/collective.h"
#include "app/api/export.h"
#include "app/api/gather.h"
#include "io/frames/statistics.h"

static bool write_boxes(WispExport *file, const DistributedArray *array, WispStatistic which,
                        char *box, WispError *error) {
    const H5Series series = statistics_series(&file->header, array->part);
    bool ok = true;
    for (int64_t n = 0; ok && n < h5_chunk_count(&series); n++) {
        const BoxRequest request = {0, layout_chunk_box(&series, array->part, n), box};
        ok = gather_boxes(array, &request, 1, error) &&
             (!export_has_files(file) ||
              frames_write_statistic(file->writer, array->part, which, request.box, box, error));
        ok = all_ranks_ok(file->communicator, ok, error);
    }
    return ok;
}

static bool write_field(WispExport *file, WispField field, WispError *error) {
    const H5Series series = statistics_series(&file->header, field);
    const size_t bytes = wisp_field_bytes(file->simulation, field);
    DistributedArray array = {0};
    char *box =
        distributed_array_new(&array, file->simulation, field, &file->header.scene->grid, error)
            ? error_calloc(error, block_items(layout_chunk_box(&series, field, 0)),
                           array.item_bytes)
            : NULL;
    bool ok = all_ranks_ok(file->communicator, box != NULL, error);
    for (WispStatistic which = 0; ok && which < WISP_STATISTIC_COUNT; which++)
        ok = wisp_statistic_read(file->simulation, field, which, array.own, bytes, error) &&
             write_boxes(file, &array, which, box, error);
    free(box);
    free(array.own);
    return ok;
}

bool export_statistics(WispExport *file, WispError *error) {
    FOR_FIELDS_IN (field, scene_statistics(file->header.scene))
        if (!write_field(file, field, error))
            return false;
    const double t = scene_frame_time(file->header.scene, file->frame);
    return all_ranks_ok(file->communicator,
                        !export_has_files(file) || frames_date_statistics(file->writer, t, error),
                        error);
}

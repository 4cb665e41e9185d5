#include "io/frame_read.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fields.h"
#include "base/host.h"
#include "io/frames.h"
#include "io/h5.h"

/* An HDF5 call that is given a failed identifier fails too, so a chain is checked at its end. */

static const char record_times[] = "/VTKHDF/Steps/Values", frame_times[] = "/diagnostics/time";

static bool refuse(H5File *f, const char *format, ...) PRINTF_LIKE(2, 3);
static bool refuse(H5File *f, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_at(&f->error, WISP_BAD_INPUT, f->path, format, arguments);
    va_end(arguments);
    return false;
}

static bool damaged(H5File *f, const char *part) {
    return refuse(f, "this frame file is damaged: its %s is missing or malformed", part);
}

static bool open_file(H5File *f) {
    struct stat status;
    if (stat(f->path, &status) != 0 || access(f->path, R_OK) != 0)
        return refuse(f, "cannot read the frame file: %s", strerror(errno));
    if (!S_ISREG(status.st_mode) || H5Fis_hdf5(f->path) <= 0)
        return refuse(f, "this is not a frame file, nor any HDF5 file");
    const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(options, false, true);
    f->id = H5Fopen(f->path, H5F_ACC_RDONLY, options);
    H5Pclose(options);
    return f->id >= 0 || refuse(f, "HDF5 cannot open this file: it is truncated or damaged");
}

static bool read_attribute(const H5File *f, const char *object, const char *name, hid_t type,
                           int count, void *values) {
    const hid_t attribute = H5Aopen_by_name(f->id, object, name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    const bool read =
        H5Sget_simple_extent_npoints(space) == count && H5Aread(attribute, type, values) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return read;
}

static bool check_format(H5File *f) {
    int format = 0;
    if (!read_attribute(f, "/", "wisp_format", H5T_NATIVE_INT, 1, &format) || format < 1)
        return refuse(f, "this HDF5 file is not a frame file of wisp's");
    return format <= FRAMES_FORMAT ||
           refuse(f, "this file has format %d, from a newer wisp; this one reads up to format %d",
                  format, FRAMES_FORMAT);
}

static bool read_grid(H5File *f, WispGrid *grid) {
    int64_t extent[6] = {0};
    double spacing[3] = {0}, cells = 1;
    bool sound = read_attribute(f, "/VTKHDF", "WholeExtent", H5T_NATIVE_INT64, 6, extent) &&
                 read_attribute(f, "/VTKHDF", "Origin", H5T_NATIVE_DOUBLE, 3, grid->origin) &&
                 read_attribute(f, "/VTKHDF", "Spacing", H5T_NATIVE_DOUBLE, 3, spacing);
    for (int axis = 0; axis < 3; axis++) {
        grid->cells[axis] = extent[2 * axis + 1];
        cells *= (double)grid->cells[axis];
        sound &= grid->cells[axis] > 0 && isfinite(grid->origin[axis]);
    }
    grid->spacing = spacing[0];
    /* Where the file does not say, one layer of cells means 2D. */
    if (!read_attribute(f, "/scene", "dimensions", H5T_NATIVE_INT, 1, &grid->dimensions))
        grid->dimensions = grid->cells[2] == 1 ? 2 : 3;
    return (sound && cells <= 0x1p31 && spacing[0] > 0 && isfinite(spacing[0])) ||
           damaged(f, "grid");
}

/* One record of a series whose shape, but for its first axis, must be `shape`. */
static bool read_record(H5File *f, const char *name, int rank, const hsize_t *shape, int64_t record,
                        double *values) {
    const hid_t set = H5Dopen2(f->id, name, H5P_DEFAULT), from = H5Dget_space(set);
    const hid_t to = H5Screate_simple(rank, shape, NULL);
    hsize_t stored[H5S_MAX_RANK], start[5] = {(hsize_t)record};
    const bool read = H5Sget_simple_extent_dims(from, stored, NULL) == rank &&
                      start[0] < stored[0] &&
                      memcmp(stored + 1, shape + 1, (size_t)(rank - 1) * sizeof *shape) == 0 &&
                      H5Sselect_hyperslab(from, H5S_SELECT_SET, start, NULL, shape, NULL) >= 0 &&
                      H5Dread(set, H5T_NATIVE_DOUBLE, to, from, H5P_DEFAULT, values) >= 0;
    H5Sclose(to);
    H5Sclose(from);
    H5Dclose(set);
    return read || damaged(f, name);
}

static int64_t length_of(const H5File *f, const char *name) {
    const hid_t set = H5Dopen2(f->id, name, H5P_DEFAULT), space = H5Dget_space(set);
    const int64_t length = H5Sget_simple_extent_npoints(space);
    H5Sclose(space);
    H5Dclose(set);
    return length;
}

static double time_at(H5File *f, const char *series, int64_t index) {
    double time = (double)NAN;
    read_record(f, series, 1, &(hsize_t){1}, index, &time);
    return time;
}

/* The last of `count` rising times that is not after `time`, or else the first. */
static int64_t index_of(H5File *f, const char *series, int64_t count, double time) {
    int64_t low = 0;
    for (int64_t high = count; high - low > 1;) {
        const int64_t middle = low + (high - low) / 2;
        *(time_at(f, series, middle) <= time ? &low : &high) = middle;
    }
    return low;
}

/* Every frame has its time in the diagnostics, which ties the records to their frames. */
static int64_t frame_of(H5File *f, int64_t record) {
    return index_of(f, frame_times, length_of(f, frame_times), time_at(f, record_times, record));
}

static bool find_record(H5File *f, int64_t *number, int64_t *record) {
    int64_t records = 0;
    if (!read_attribute(f, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, 1, &records))
        return damaged(f, "NSteps");
    if (records < 1)
        return refuse(f, "this file holds no whole frame");
    const int64_t last = frame_of(f, records - 1);
    *number = *number == -1 ? last : *number;
    if (*number > last)
        return refuse(f, "there is no frame %lld; the last is %lld", (long long)*number,
                      (long long)last);
    *record = index_of(f, record_times, records, time_at(f, frame_times, *number));
    const int64_t before = frame_of(f, *record);
    if (before != *number)
        refuse(f, "frame %lld was not kept; the nearest that were are %lld and %lld",
               (long long)*number, (long long)before, (long long)frame_of(f, *record + 1));
    return f->error.status == WISP_OK;
}

static bool read_field(H5File *f, WispField field, int64_t record, Frame *frame) {
    const Phrase path = frames_field_path(field);
    if (H5Lexists(f->id, path.text, H5P_DEFAULT) <= 0)
        return true;
    const int64_t *n = frame->grid.cells, count = field_count(&frame->grid, field);
    if (count * (int64_t)sizeof(double) > host_free_bytes())
        return refuse(f, "its %s needs %s, which is more than the host has free",
                      field_names[field], text_of_bytes((double)count * sizeof(double)).text);
    double *values = frame->fields[field] = error_calloc(&f->error, count, sizeof *values);
    if (!values || !read_record(f, path.text, field_components(field) == 1 ? 4 : 5,
                                (hsize_t[]){1, n[2], n[1], n[0], 3}, record, values))
        return false;
    for (int64_t k = 0; k < count; k++)
        if (!isfinite(values[k]))
            return refuse(f, "the %s of frame %lld is not finite everywhere", field_names[field],
                          (long long)frame->number);
    return true;
}

bool frame_read(const char *path, int64_t number, int fields, Frame *frame, WispError *error) {
    h5_prepare();
    const H5Reporter before = h5_enter();
    H5File f = {.id = -1, .path = path};
    *frame = (Frame){.number = number};
    int64_t record = 0;
    bool sound = open_file(&f) && check_format(&f) && read_grid(&f, &frame->grid) &&
                 find_record(&f, &frame->number, &record);
    for (WispField field = 0; sound && field < WISP_FIELD_COUNT; field++)
        sound = !(fields >> field & 1) || read_field(&f, field, record, frame);
    H5Fclose(f.id);
    h5_leave(before);
    return error_pass(error, &f.error);
}

void frame_free(Frame *frame) {
    for (WispField field = 0; field < WISP_FIELD_COUNT; field++)
        free(frame->fields[field]);
    *frame = (Frame){0};
}

#include "io/frames/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fields.h"
#include "base/system.h"
#include "io/frames/layout.h"
#include "io/yaml/document.h"

/* An HDF5 call fails if it is given an invalid identifier, so only the last of a chain is
 * checked. */

struct FrameReader {
    H5File file; /* its error is reset by each call */
    FrameContents contents;
    char path[];
};

static const char record_times[] = FRAMES_TIMES, frame_times[] = "/diagnostics/time";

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

static H5ErrorHandler begin_call(FrameReader *r) {
    r->file.error.status = WISP_OK;
    return h5_enter();
}

static bool end_call(const FrameReader *r, H5ErrorHandler before, WispError *error) {
    h5_leave(before);
    return error_pass(error, &r->file.error);
}

bool frame_file_is_hdf5(const char *path) {
    struct stat status;
    const H5ErrorHandler before = h5_enter();
    const bool is = stat(path, &status) == 0 && S_ISREG(status.st_mode) && H5Fis_hdf5(path) > 0;
    h5_leave(before);
    return is;
}

/* A file that grows while HDF5 opens it looks truncated, so this retries a few times. */
static bool open_file(H5File *f) {
    enum { TRIES = 10, PAUSE_MICROSECONDS = 2000 };
    if (access(f->path, R_OK) != 0)
        return refuse(f, "cannot read the frame file: %s", strerror(errno));
    if (!frame_file_is_hdf5(f->path))
        return refuse(f, "this is not a frame file, nor any HDF5 file");
    const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(options, false, true);
    for (int n = 1; (f->id = H5Fopen(f->path, H5F_ACC_RDONLY, options)) < 0 && n < TRIES; n++)
        usleep(PAUSE_MICROSECONDS);
    H5Pclose(options);
    return f->id >= 0 || refuse(f, "HDF5 cannot open this file: it is truncated or damaged");
}

/* Checks that a stored type is a plain number, and closes it. HDF5 trusts the stored size, and
 * would overrun its buffers when converting. */
static bool is_number(hid_t type) {
    const H5T_class_t kind = H5Tget_class(type);
    const size_t bytes = H5Tget_size(type);
    const bool is = (kind == H5T_INTEGER || kind == H5T_FLOAT) && bytes <= sizeof(double) &&
                    H5Tget_precision(type) == 8 * bytes && H5Tget_offset(type) == 0;
    H5Tclose(type);
    return is;
}

static bool read_attribute(const H5File *f, const char *object, const char *name, hid_t type,
                           int count, void *values) {
    const hid_t attribute = H5Aopen_by_name(f->id, object, name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    const bool read = H5Sget_simple_extent_npoints(space) == count &&
                      is_number(H5Aget_type(attribute)) && H5Aread(attribute, type, values) >= 0;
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
    bool ok = read_attribute(f, "/VTKHDF", "WholeExtent", H5T_NATIVE_INT64, 6, extent) &&
              read_attribute(f, "/VTKHDF", "Origin", H5T_NATIVE_DOUBLE, 3, grid->origin) &&
              read_attribute(f, "/VTKHDF", "Spacing", H5T_NATIVE_DOUBLE, 3, spacing);
    for (int axis = 0; axis < 3; axis++) {
        grid->cells[axis] = extent[2 * axis + 1];
        cells *= (double)grid->cells[axis];
        ok &= grid->cells[axis] > 0 && isfinite(grid->origin[axis]);
    }
    grid->spacing = spacing[0];
    /* Where the file does not say, one layer of cells means 2D. */
    if (!read_attribute(f, "/scene", "dimensions", H5T_NATIVE_INT, 1, &grid->dimensions))
        grid->dimensions = grid->cells[2] == 1 ? 2 : 3;
    ok &= grid->dimensions == 3 || (grid->dimensions == 2 && grid->cells[2] == 1);
    return (ok && cells <= 0x1p53 && spacing[0] > 0 && isfinite(spacing[0])) || damaged(f, "grid");
}

/* A dataset whose first axis counts records, and the shape of one of them. */
typedef struct {
    char name[320];
    int rank;
    hsize_t shape[5];
    hsize_t start[5]; /* if only a box of the record is read, which `shape` is then that of */
} Series;

static Series series_of(const char *name, int rank, int64_t count) {
    Series s = {.rank = rank, .shape = {1, (hsize_t)count, 3}};
    text_format(s.name, sizeof s.name, "%s", name);
    return s;
}

static Series field_series(const FrameReader *r, WispField field, Block box) {
    const int64_t *n = box.count, *at = box.first;
    Series s = {"",
                field_components(field) == 1 ? 4 : 5,
                {1, n[2], n[1], n[0], 3},
                {0, at[2], at[1], at[0]}};
    text_format(s.name, sizeof s.name, "%s", frames_field_path(r->contents.names[field]).text);
    return s;
}

static Series particle_series(const FrameReader *r) {
    return series_of(FRAMES_POSITIONS, 3, r->contents.particles);
}

/* HDF5 trusts a chunk's shape too. A chunk may exceed the dataset only along the record axis. */
static bool chunks_fit(hid_t set, const hsize_t *shape) {
    hsize_t chunk[H5S_MAX_RANK];
    const hid_t creation = H5Dget_create_plist(set);
    const int rank = H5Pget_chunk(creation, H5S_MAX_RANK, chunk);
    H5Pclose(creation);
    for (int axis = 1; axis < rank; axis++)
        if (chunk[axis] > shape[axis])
            return false;
    return true;
}

/* Gets a dataset's shape. Returns its rank, or −1 if it is not a valid numeric dataset. */
static int shape_of(const H5File *f, const char *name, hsize_t shape[H5S_MAX_RANK]) {
    const hid_t set = H5Dopen2(f->id, name, H5P_DEFAULT), space = H5Dget_space(set);
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    const bool ok = rank >= 0 && is_number(H5Dget_type(set)) && chunks_fit(set, shape);
    H5Sclose(space);
    H5Dclose(set);
    return ok ? rank : -1;
}

static int64_t length_of(const H5File *f, const char *name, int axis) {
    hsize_t shape[H5S_MAX_RANK] = {0};
    return shape_of(f, name, shape) > axis ? (int64_t)shape[axis] : 0;
}

/* Checks a dataset's shape. Callers allocate by it, so a record must also be small enough for a
 * file of this size to hold. */
static bool check_series(H5File *f, Series s, int64_t records) {
    hsize_t stored[H5S_MAX_RANK] = {0}, file_bytes = 0;
    H5Fget_filesize(f->id, &file_bytes);
    bool ok = shape_of(f, s.name, stored) == s.rank && stored[0] >= (hsize_t)records;
    double bytes = sizeof(float);
    for (int axis = 1; ok && axis < s.rank; axis++) {
        ok = stored[axis] == s.shape[axis];
        bytes *= (double)s.shape[axis];
    }
    return (ok && bytes <= H5_MAX_COMPRESSION_RATIO * (double)file_bytes) || damaged(f, s.name);
}

static bool read_record(H5File *f, Series s, int64_t record, hid_t type, void *values) {
    const hid_t set = H5Dopen2(f->id, s.name, H5P_DEFAULT), from = H5Dget_space(set);
    const hid_t to = H5Screate_simple(s.rank, s.shape, NULL);
    s.start[0] = (hsize_t)record;
    const bool read =
        H5Sget_simple_extent_ndims(from) == s.rank &&
        H5Sselect_hyperslab(from, H5S_SELECT_SET, s.start, NULL, s.shape, NULL) >= 0 &&
        H5Dread(set, type, to, from, H5P_DEFAULT, values) >= 0;
    H5Sclose(to);
    H5Sclose(from);
    H5Dclose(set);
    return read || damaged(f, s.name);
}

static bool count_records(FrameReader *r) {
    H5File *f = &r->file;
    if (!read_attribute(f, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, 1, &r->contents.records))
        return damaged(f, "NSteps");
    r->contents.frames = length_of(f, frame_times, 0);
    return r->contents.records > 0 || refuse(f, "this file holds no whole frame");
}

/* HDF5 reads nothing past where the file ended when it was opened, but a running writer may have
 * raised NSteps since. Reopening makes all of those records readable. */
static bool open_again(H5File *f) {
    H5Fclose(f->id);
    f->id = -1;
    return open_file(f);
}

/* A finished file with only one record stores it twice; see repeat_lone_record in writer.c. */
static bool repeats_its_record(FrameReader *r) {
    double times[2] = {0, 1};
    for (int n = 0; r->contents.records == 2 && n < 2; n++)
        read_record(&r->file, series_of(record_times, 1, 0), n, H5T_NATIVE_DOUBLE, &times[n]);
    return times[0] == times[1];
}

static void find_field(FrameReader *r, WispField field, const char *name) {
    FrameContents *c = &r->contents;
    const ShortText path = frames_field_path(name);
    text_format(c->names[field], sizeof c->names[field], "%s", name);
    if (!h5_exists(&r->file, path.text) ||
        !check_series(&r->file, field_series(r, field, block_of_grid(c->grid.cells)), c->records))
        return;
    c->fields |= (uint64_t)1 << field;
    read_attribute(&r->file, path.text, "ambient", H5T_NATIVE_DOUBLE, 1, &c->ambient[field]);
}

/* A dataset that another program has added has no number, and is passed over. */
static herr_t find_named_scalar(hid_t group, const char *name, const H5L_info_t *link, void *self) {
    FrameReader *r = self;
    int number = -1;
    (void)group, (void)link;
    if (strlen(name) < sizeof r->contents.names[0] &&
        read_attribute(&r->file, frames_field_path(name).text, "scalar", H5T_NATIVE_INT, 1,
                       &number) &&
        number >= 0 && number < FIELD_NUMBERS - WISP_NAMED_SCALAR)
        find_field(r, (WispField)(WISP_NAMED_SCALAR + number), name);
    return 0;
}

static bool find_series(FrameReader *r) {
    H5File *f = &r->file;
    FrameContents *c = &r->contents;
    if (check_series(f, series_of(record_times, 1, 0), c->records) && repeats_its_record(r))
        c->records = 1;
    check_series(f, series_of(frame_times, 1, 0), c->records);
    for (WispField field = 0; field < WISP_FIELD_COUNT; field++)
        find_field(r, field, field_names[field]);
    H5Literate_by_name(f->id, "/VTKHDF/CellData", H5_INDEX_NAME, H5_ITER_INC, NULL,
                       find_named_scalar, r, H5P_DEFAULT);
    if (h5_exists(f, FRAMES_POSITIONS)) {
        c->particles = length_of(f, FRAMES_POSITIONS, 1);
        check_series(f, particle_series(r), c->records);
    }
    return f->error.status == WISP_OK;
}

FrameReader *frame_reader_open(const char *path, FrameContents *contents, WispError *error) {
    const size_t path_bytes = strlen(path) + 1;
    FrameReader *r = error_calloc(error, 1, (int64_t)(sizeof *r + path_bytes));
    if (!r)
        return NULL;
    H5File *f = &r->file;
    *f = (H5File){.id = -1, .path = memcpy(r->path, path, path_bytes)};
    const H5ErrorHandler before = begin_call(r);
    if (open_file(f) && check_format(f) && read_grid(f, &r->contents.grid) && count_records(r) &&
        open_again(f) && find_series(r))
        *contents = r->contents;
    if (end_call(r, before, error))
        return r;
    frame_reader_close(r);
    return NULL;
}

void frame_reader_close(FrameReader *r) {
    if (r)
        h5_close(&r->file);
    free(r);
}

static double time_at(H5File *f, const char *series, int64_t index) {
    double time = (double)NAN;
    if (read_record(f, series_of(series, 1, 0), index, H5T_NATIVE_DOUBLE, &time) && !isfinite(time))
        damaged(f, series);
    return time;
}

/* Bisects `count` ascending times for the last that is not after `time`. Returns 0 if all are. */
static int64_t index_of(H5File *f, const char *series, int64_t count, double time) {
    int64_t low = 0;
    for (int64_t high = count; high - low > 1;) {
        const int64_t middle = low + (high - low) / 2;
        *(time_at(f, series, middle) <= time ? &low : &high) = middle;
    }
    return low;
}

/* Finds a record's frame by looking up its time in the diagnostics, which list every frame. */
static int64_t frame_of(FrameReader *r, int64_t record) {
    return index_of(&r->file, frame_times, r->contents.frames,
                    time_at(&r->file, record_times, record));
}

static int64_t record_of(FrameReader *r, int64_t frame) {
    H5File *f = &r->file;
    const int64_t records = r->contents.records, last = frame_of(r, records - 1);
    if (frame < -1 || frame > last)
        refuse(f, "there is no frame %lld; the last is %lld", (long long)frame, (long long)last);
    if (frame < 0 || frame >= last)
        return records - 1;
    const int64_t record = index_of(f, record_times, records, time_at(f, frame_times, frame));
    const int64_t before = frame_of(r, record);
    if (before != frame)
        refuse(f, "frame %lld was not kept; the nearest that were are %lld and %lld",
               (long long)frame, (long long)before, (long long)frame_of(r, record + 1));
    return record;
}

bool frame_reader_find(FrameReader *r, int64_t frame, int64_t *record, WispError *error) {
    const H5ErrorHandler before = begin_call(r);
    *record = record_of(r, frame);
    return end_call(r, before, error);
}

static bool check_record(FrameReader *r, int64_t record) {
    return (record >= 0 && record < r->contents.records) ||
           refuse(&r->file, "there is no record %lld; the last is %lld", (long long)record,
                  (long long)r->contents.records - 1);
}

bool frame_reader_time(FrameReader *r, int64_t record, int64_t *frame, double *time,
                       WispError *error) {
    const H5ErrorHandler before = begin_call(r);
    if (check_record(r, record)) {
        *frame = frame_of(r, record);
        *time = time_at(&r->file, record_times, record);
    }
    return end_call(r, before, error);
}

static bool all_finite(const void *values, int64_t count, bool wide) {
    bool finite = true;
    for (int64_t k = 0; k < count; k++)
        finite &=
            isfinite(wide ? ((const double *)values)[k] : (double)((const float *)values)[k]) != 0;
    return finite;
}

bool frame_reader_field(FrameReader *r, int64_t record, WispField field, WispPrecision precision,
                        void *values, WispError *error) {
    return frame_reader_box(r, record, field, block_of_grid(r->contents.grid.cells), precision,
                            values, error);
}

bool frame_reader_box(FrameReader *r, int64_t record, WispField field, Block box,
                      WispPrecision precision, void *values, WispError *error) {
    const H5ErrorHandler before = begin_call(r);
    const bool wide = precision == WISP_F64;
    if (check_record(r, record) &&
        read_record(&r->file, field_series(r, field, box), record,
                    wide ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT, values) &&
        !all_finite(values, block_items(box) * field_components(field), wide))
        refuse(&r->file, "the %s of frame %lld is not finite everywhere", r->contents.names[field],
               (long long)frame_of(r, record));
    return end_call(r, before, error);
}

bool frame_reader_particles(FrameReader *r, int64_t record, double *positions, WispError *error) {
    const H5ErrorHandler before = begin_call(r);
    if (check_record(r, record))
        read_record(&r->file, particle_series(r), record, H5T_NATIVE_DOUBLE, positions);
    return end_call(r, before, error);
}

bool frame_reader_diagnostic(FrameReader *r, const char *name, int64_t frame, int count,
                             double *values) {
    const H5ErrorHandler before = begin_call(r);
    Series series = series_of("", 2, count);
    text_format(series.name, sizeof series.name, "/diagnostics/%s", name);
    read_record(&r->file, series, frame, H5T_NATIVE_DOUBLE, values);
    return end_call(r, before, &(WispError){0});
}

void *frame_reader_alloc(FrameReader *r, const char *what, int64_t bytes, WispError *error) {
    if (bytes <= host_free_bytes())
        return error_calloc(error, bytes, 1);
    error_set(error, WISP_BAD_INPUT, "%s: its %s needs %s, which is more than the host has free",
              r->path, what, text_of_bytes((double)bytes).text);
    return NULL;
}

/* HDF5 allocates whatever length a string claims, so this checks the length first. It is in the
 * first four bytes of the dataset. */
static bool text_is_too_long(const H5File *f, hid_t set) {
    unsigned char b[4];
    const int descriptor = open(f->path, O_RDONLY | O_CLOEXEC);
    const bool read = pread(descriptor, b, sizeof b, (off_t)H5Dget_offset(set)) == sizeof b;
    close(descriptor);
    return read && (b[3] || (b[2] << 16 | b[1] << 8 | b[0]) > 2 * DOCUMENT_MAX_BYTES);
}

char *frame_reader_scene(FrameReader *r, WispError *error) {
    const H5ErrorHandler before = begin_call(r);
    const hid_t set = H5Dopen2(r->file.id, "/scene", H5P_DEFAULT), space = H5Dget_space(set);
    const hid_t type = H5Tcopy(H5T_C_S1), stored = H5Dget_type(set);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5Tget_cset(stored));
    char *text = NULL, *copy = NULL;
    if (H5Tis_variable_str(stored) <= 0 || H5Sget_simple_extent_npoints(space) != 1 ||
        text_is_too_long(&r->file, set) ||
        H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, (void *)&text) < 0 || !text)
        damaged(&r->file, "scene");
    else if ((copy = error_calloc(&r->file.error, (int64_t)strlen(text) + 1, 1)))
        memcpy(copy, text, strlen(text) + 1);
    H5free_memory(text);
    H5Tclose(stored);
    H5Tclose(type);
    H5Sclose(space);
    H5Dclose(set);
    end_call(r, before, error);
    return copy;
}

#include "io/frames/series_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "io/frames/series_units.h"
#include "io/hdf5/file.h"

/* An HDF5 call fails if it is given an invalid identifier, so only the last of a chain is
 * checked. */

struct SeriesReader {
    H5File file;
    hid_t group; /* /diagnostics */
    int dimensions, capacity;
    WispSeries *series;
    WispSeriesList list;
};

/* Checks that a stored type is a plain number, and closes it. HDF5 trusts the stored size. */
static bool is_number(hid_t type) {
    const H5T_class_t kind = H5Tget_class(type);
    const size_t bytes = H5Tget_size(type);
    const bool is = (kind == H5T_INTEGER || kind == H5T_FLOAT) && bytes <= sizeof(double) &&
                    H5Tget_precision(type) == 8 * bytes && H5Tget_offset(type) == 0;
    H5Tclose(type);
    return is;
}

/* HDF5 trusts a chunk's shape too. A chunk may exceed the dataset only in its rows. */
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

static bool read_point(hid_t group, const char *name, double point[3]) {
    const hid_t attribute = H5Aopen(group, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool read = H5Sget_simple_extent_npoints(space) == 3 &&
                      is_number(H5Aget_type(attribute)) &&
                      H5Aread(attribute, H5T_NATIVE_DOUBLE, point) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return read && isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]);
}

/* A series is a line's if its group has an end point. Returns false unless that has both. */
static bool read_ends(const SeriesReader *r, char *name, WispSeries *s) {
    char *slash = strrchr(name, '/');
    if (!slash)
        return true;
    *slash = '\0';
    const hid_t group = H5Gopen2(r->group, name, H5P_DEFAULT);
    *slash = '/';
    s->is_line = H5Aexists(group, "from") > 0 || H5Aexists(group, "to") > 0;
    const bool ok =
        !s->is_line || (read_point(group, "from", s->from) && read_point(group, "to", s->to));
    H5Gclose(group);
    return ok;
}

/* Callers allocate by the shape, so it must also be small enough for a file of this size. */
static bool read_shape(const SeriesReader *r, hid_t set, WispSeries *s) {
    hsize_t shape[H5S_MAX_RANK] = {0}, file_bytes = 0;
    const hid_t space = H5Dget_space(set);
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL), plain = 1 + s->is_line;
    H5Sclose(space);
    H5Fget_filesize(r->file.id, &file_bytes);
    const hsize_t points = s->is_line ? shape[1] : 1, components = rank > plain ? shape[plain] : 1;
    const double bytes = sizeof(float) * (double)r->list.rows * (double)points * (double)components;
    if (!(rank == plain || (rank == plain + 1 && (components == 3 || components == 4))) ||
        shape[0] < (hsize_t)r->list.rows || points == 0 ||
        bytes > H5_MAX_COMPRESSION_RATIO * (double)file_bytes || !is_number(H5Dget_type(set)) ||
        !chunks_fit(set, shape))
        return false;
    s->points = (int64_t)points;
    s->components = (int)components;
    return true;
}

/* Leaves `units` as it is, unless the attribute is one string, of either kind. */
static void read_units(hid_t set, ShortText *units) {
    const hid_t attribute = H5Aopen(set, "units", H5P_DEFAULT), space = H5Aget_space(attribute);
    const hid_t stored = H5Aget_type(attribute), type = H5Tcopy(H5T_C_S1);
    const bool is_variable = H5Tis_variable_str(stored) > 0;
    ShortText fixed = {""};
    char *variable = NULL;
    H5Tset_size(type, is_variable ? H5T_VARIABLE : sizeof fixed.text);
    H5Tset_cset(type, H5Tget_cset(stored));
    if (H5Tget_class(stored) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1 &&
        H5Tget_size(stored) < sizeof fixed.text &&
        H5Aread(attribute, type, is_variable ? (void *)&variable : fixed.text) >= 0)
        text_format(units->text, sizeof units->text, "%s", variable ? variable : fixed.text);
    H5free_memory(variable);
    H5Tclose(type);
    H5Tclose(stored);
    H5Sclose(space);
    H5Aclose(attribute);
}

static bool make_room(SeriesReader *r) {
    if (r->list.count < r->capacity)
        return true;
    r->capacity = 2 * r->capacity + 32;
    WispSeries *larger = error_calloc(&r->file.error, r->capacity, sizeof *larger);
    if (!larger)
        return false;
    if (r->series)
        memcpy(larger, r->series, (size_t)r->list.count * sizeof *larger);
    free(r->series);
    r->list.series = r->series = larger;
    return true;
}

/* One block holds the series' name, and then its units. */
static void add_series(SeriesReader *r, const char *name, hid_t set) {
    const size_t length = strlen(name) + 1;
    char *block = make_room(r)
                      ? error_calloc(&r->file.error, (int64_t)(length + sizeof(ShortText)), 1)
                      : NULL;
    if (!block)
        return;
    ShortText units;
    text_format(units.text, sizeof units.text, "%s", series_usual_units(name, r->dimensions));
    read_units(set, &units);
    WispSeries *s = &r->series[r->list.count++];
    *s = (WispSeries){.name = memcpy(block, name, length),
                      .units = memcpy(block + length, units.text, strlen(units.text) + 1),
                      .components = 1,
                      .points = 1};
    s->is_damaged = !read_ends(r, block, s) || !read_shape(r, set, s);
}

/* Soft and external links are not followed. */
static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *reader) {
    SeriesReader *r = reader;
    if (link->type != H5L_TYPE_HARD)
        return 0;
    const hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    if (H5Iget_type(object) != H5I_GROUP)
        add_series(r, name, object);
    H5Oclose(object);
    return h5_ok(&r->file) ? 0 : -1;
}

SeriesReader *series_reader_open(const char *path, int dimensions, int64_t rows, WispError *error) {
    SeriesReader *r = error_calloc(error, 1, sizeof *r);
    if (!r)
        return NULL;
    *r = (SeriesReader){.file.path = path, .dimensions = dimensions, .list.rows = rows};
    const H5ErrorHandler before = h5_enter();
    const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(options, false, true);
    r->file.id = H5Fopen(path, H5F_ACC_RDONLY, options); /* shares the FrameReader's view of it */
    H5Pclose(options);
    r->group = H5Gopen2(r->file.id, "/diagnostics", H5P_DEFAULT);
    if (H5Lvisit(r->group, H5_INDEX_NAME, H5_ITER_INC, visit_link, r) < 0)
        error_set(&r->file.error, WISP_BAD_INPUT,
                  "%s: this frame file is damaged: its diagnostics cannot be listed", path);
    h5_leave(before);
    if (error_pass(error, &r->file.error))
        return r;
    series_reader_close(r);
    return NULL;
}

void series_reader_close(SeriesReader *r) {
    if (!r)
        return;
    const H5ErrorHandler before = h5_enter();
    H5Gclose(r->group);
    h5_leave(before);
    h5_close(&r->file);
    for (int n = 0; n < r->list.count; n++)
        free((char *)r->series[n].name);
    free(r->series);
    free(r);
}

const WispSeriesList *series_reader_list(const SeriesReader *r) {
    return &r->list;
}

static bool read_rows(const SeriesReader *r, const WispSeries *s, int64_t first, int64_t count,
                      double *values) {
    const hsize_t start[3] = {(hsize_t)first};
    const hsize_t shape[3] = {count, s->is_line ? s->points : s->components, s->components};
    const int rank = 1 + s->is_line + (s->components > 1);
    const H5ErrorHandler before = h5_enter();
    const hid_t set = H5Dopen2(r->group, s->name, H5P_DEFAULT), from = H5Dget_space(set);
    const hid_t to = H5Screate_simple(rank, shape, NULL);
    const bool read = H5Sget_simple_extent_ndims(from) == rank &&
                      H5Sselect_hyperslab(from, H5S_SELECT_SET, start, NULL, shape, NULL) >= 0 &&
                      H5Dread(set, H5T_NATIVE_DOUBLE, to, from, H5P_DEFAULT, values) >= 0;
    H5Sclose(to);
    H5Sclose(from);
    H5Dclose(set);
    h5_leave(before);
    return read;
}

static const WispSeries *find_series(const SeriesReader *r, const char *name) {
    for (int n = 0; n < r->list.count; n++)
        if (strcmp(r->series[n].name, name) == 0)
            return &r->series[n];
    return NULL;
}

bool series_reader_read(SeriesReader *r, const char *name, int64_t first, int64_t count,
                        double *values, WispError *error) {
    const char *path = r->file.path;
    const WispSeries *s = find_series(r, name);
    if (!s)
        return error_set(error, WISP_BAD_INPUT, "%s: there is no series '%s'", path, name);
    if (first < 0 || count < 1 || count > r->list.rows - first)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: there are no %lld frames from frame %lld on; the last is %lld", path,
                         (long long)count, (long long)first, (long long)r->list.rows - 1);
    return (!s->is_damaged && read_rows(r, s, first, count, values)) ||
           error_set(error, WISP_BAD_INPUT,
                     "%s: this frame file is damaged: its series '%s' is too short or malformed",
                     path, name);
}

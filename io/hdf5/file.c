#include "io/hdf5/file.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "io/hdf5/driver.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int depth;

static void lock(void) {
    if (depth++ == 0)
        pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    if (--depth == 0)
        pthread_mutex_unlock(&mutex);
}

static void start_library(void) {
    H5dont_atexit(); /* HDF5 1.10's exit handler crashes on a file that failed to close */
    H5open();
    pthread_atfork(lock, unlock, unlock); /* or a child could find the mutex locked for good */
}

void h5_init(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
}

H5ErrorHandler h5_enter(void) {
    H5ErrorHandler before = {0};
    h5_init();
    lock();
    H5Eget_auto2(H5E_DEFAULT, &before.report, &before.data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    errno = 0;
    return before;
}

void h5_leave(H5ErrorHandler before) {
    H5Eset_auto2(H5E_DEFAULT, before.report, before.data);
    unlock();
}

bool h5_ok(const H5File *f) {
    return f->error.status == WISP_OK;
}

hid_t h5_checked(H5File *f, hid_t result) {
    const int error_number = f->bytes ? f->bytes->error_number : result < 0 ? errno : 0;
    if (result < 0 || error_number)
        error_set(&f->error, WISP_FAILED, "%s: cannot write: %s", f->path,
                  error_number ? strerror(error_number) : "HDF5 refused");
    return result;
}

void h5_release(H5File *f, hid_t id) {
    if (id >= 0)
        h5_checked(f, H5Idec_ref(id));
}

/* Turns off cache eviction, so that HDF5 writes each piece of metadata once per commit and never
 * reads it back. */
static void keep_metadata(H5File *f, hid_t access) {
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    h5_checked(f, H5Pget_mdc_config(access, &cache));
    cache.evictions_enabled = false;
    cache.incr_mode = H5C_incr__off;
    cache.flash_incr_mode = H5C_flash_incr__off;
    cache.decr_mode = H5C_decr__off;
    h5_checked(f, H5Pset_mdc_config(access, &cache));
}

static hid_t ordered_access(H5File *f, const char *path, OrderedFile *bytes) {
    *f = (H5File){.id = -1, .path = path, .bytes = bytes};
    const hid_t access = h5_checked(f, H5Pcreate(H5P_FILE_ACCESS));
    h5_checked(f, h5_driver_use(access, bytes));
    h5_checked(f, H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST));
    h5_checked(f, H5Pset_cache(access, 0, 0, 0, 0)); /* no chunk cache: write values singly */
    keep_metadata(f, access);
    return access;
}

void h5_create_ordered(H5File *f, const char *path, OrderedFile *bytes, int node_entries) {
    const H5ErrorHandler before = h5_enter();
    const hid_t access = ordered_access(f, path, bytes);
    const hid_t creation = h5_checked(f, H5Pcreate(H5P_FILE_CREATE));
    h5_checked(f, H5Pset_istore_k(creation, (unsigned)(node_entries + 1) / 2));
    f->id = h5_checked(f, H5Fcreate(path, H5F_ACC_TRUNC, creation, access));
    h5_release(f, creation);
    h5_release(f, access);
    h5_leave(before);
}

void h5_open_ordered(H5File *f, const char *path, OrderedFile *bytes) {
    const H5ErrorHandler before = h5_enter();
    const hid_t access = ordered_access(f, path, bytes);
    const int64_t known_end = bytes->used; /* may be less than the end that HDF5 reads */
    bytes->committed = bytes->length;
    f->id = h5_checked(f, H5Fopen(path, H5F_ACC_RDWR, access));
    bytes->superblock_end = bytes->used;
    bytes->committed = bytes->used = known_end ? known_end : bytes->used;
    h5_release(f, access);
    h5_leave(before);
}

/* Runs after h5_leave, so that other threads do not wait for the fsync. */
static void commit(H5File *f) {
    if (f->bytes && h5_ok(f)) {
        ordered_commit(f->bytes);
        h5_checked(f, 0);
    }
}

void h5_flush(H5File *f) {
    const H5ErrorHandler before = h5_enter();
    if (h5_ok(f))
        h5_checked(f, H5Fflush(f->id, H5F_SCOPE_LOCAL));
    h5_leave(before);
    commit(f);
}

void h5_close(H5File *f) {
    if (f->id < 0)
        return;
    const H5ErrorHandler before = h5_enter();
    while (f->open_count > 0)
        h5_release(f, f->open_datasets[--f->open_count]);
    h5_release(f, f->id);
    f->id = -1;
    h5_leave(before);
    commit(f);
}

int64_t h5_cached_bytes(const H5File *f) {
    size_t bytes = 0;
    const H5ErrorHandler before = h5_enter();
    H5Fget_mdc_size(f->id, NULL, NULL, &bytes, NULL);
    h5_leave(before);
    return (int64_t)bytes;
}

void h5_keep_open(H5File *f, const char *name) {
    const H5ErrorHandler before = h5_enter();
    if (h5_ok(f) && f->open_count < H5_MAX_OPEN_DATASETS)
        f->open_datasets[f->open_count++] = h5_checked(f, H5Dopen2(f->id, name, H5P_DEFAULT));
    h5_leave(before);
}

bool h5_exists(const H5File *f, const char *name) {
    const H5ErrorHandler before = h5_enter();
    const bool holds = H5Lexists(f->id, name, H5P_DEFAULT) > 0;
    h5_leave(before);
    return holds;
}

void h5_use_extensible_arrays(H5File *f) {
    const H5ErrorHandler before = h5_enter();
    if (h5_ok(f))
        h5_checked(f, H5Fset_libver_bounds(f->id, H5F_LIBVER_V110, H5F_LIBVER_V110));
    h5_leave(before);
}

void h5_start_page(H5File *f) {
    f->bytes->used += (ORDERED_PAGE - f->bytes->used % ORDERED_PAGE) % ORDERED_PAGE;
}

void h5_create_group(H5File *f, const char *name) {
    const H5ErrorHandler before = h5_enter();
    if (h5_ok(f))
        h5_release(f,
                   h5_checked(f, H5Gcreate2(f->id, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    h5_leave(before);
}

static hid_t text_type(H5File *f, size_t size) {
    const hid_t type = h5_checked(f, H5Tcopy(H5T_C_S1));
    h5_checked(f, H5Tset_size(type, size));
    h5_checked(f, size == H5T_VARIABLE ? H5Tset_cset(type, H5T_CSET_UTF8)
                                       : H5Tset_strpad(type, H5T_STR_NULLPAD));
    return type;
}

/* Writes a string to a new anonymous dataset. */
static hid_t new_text(H5File *f, const char *text) {
    const hid_t type = text_type(f, H5T_VARIABLE), space = h5_checked(f, H5Screate(H5S_SCALAR));
    const hid_t creation = h5_checked(f, H5Pcreate(H5P_DATASET_CREATE));
    h5_checked(f, H5Pset_obj_track_times(creation, false));
    const hid_t set = h5_checked(f, H5Dcreate_anon(f->id, type, space, creation, H5P_DEFAULT));
    h5_checked(f, H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, (const void *)&text));
    h5_release(f, creation);
    h5_release(f, space);
    h5_release(f, type);
    return set;
}

void h5_write_text(H5File *f, const char *name, const char *text) {
    if (!h5_ok(f))
        return;
    const H5ErrorHandler before = h5_enter();
    const hid_t set = new_text(f, text);
    h5_checked(f, H5Olink(set, f->id, name, H5P_DEFAULT, H5P_DEFAULT));
    h5_release(f, set);
    h5_leave(before);
}

/* A string dataset holds only a heap reference, and HDF5 would erase the old string before updating
 * it. So the new string goes into an anonymous dataset, whose reference is then copied over the old
 * one. */
void h5_replace_text(H5File *f, const char *name, const char *text) {
    if (!h5_ok(f))
        return;
    const H5ErrorHandler before = h5_enter();
    const hid_t old = h5_checked(f, H5Dopen2(f->id, name, H5P_DEFAULT)), set = new_text(f, text);
    const haddr_t from = H5Dget_offset(set), to = H5Dget_offset(old);
    h5_checked(f, from == HADDR_UNDEF || to == HADDR_UNDEF ? -1 : H5Oincr_refcount(set));
    h5_release(f, set);
    h5_release(f, old);
    h5_leave(before);
    h5_flush(f);
    if (!h5_ok(f))
        return;
    char reference[TEXT_REFERENCE_BYTES];
    ordered_read(f->bytes, (int64_t)from, sizeof reference, reference);
    ordered_write(f->bytes, (int64_t)to, sizeof reference, reference, 0);
    commit(f);
}

void h5_write_attribute(H5File *f, const char *object, const char *name, hid_t type, int count,
                        const void *values) {
    if (!h5_ok(f))
        return;
    const H5ErrorHandler before = h5_enter();
    const hid_t owner = h5_checked(f, H5Oopen(f->id, object, H5P_DEFAULT));
    const hid_t space = h5_checked(f, H5Screate_simple(count > 0, &(hsize_t){count}, NULL));
    const hid_t attribute =
        h5_checked(f, H5Aexists(owner, name) > 0
                          ? H5Aopen(owner, name, H5P_DEFAULT)
                          : H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    h5_checked(f, H5Awrite(attribute, type, values));
    h5_release(f, attribute);
    h5_release(f, space);
    h5_release(f, owner);
    h5_leave(before);
}

static void write_string(H5File *f, const char *object, const char *name, size_t size,
                         const void *value) {
    const H5ErrorHandler before = h5_enter();
    const hid_t type = text_type(f, size);
    h5_write_attribute(f, object, name, type, 0, value);
    h5_release(f, type);
    h5_leave(before);
}

void h5_write_text_attribute(H5File *f, const char *object, const char *name, const char *text) {
    write_string(f, object, name, H5T_VARIABLE, (const void *)&text);
}

void h5_write_ascii_attribute(H5File *f, const char *object, const char *name, const char *text) {
    write_string(f, object, name, strlen(text), text);
}

static void shape_with(const H5Series *series, hsize_t records, hsize_t shape[5]) {
    memcpy(shape, series->shape, sizeof series->shape);
    shape[0] = records;
}

void h5_create_series(H5File *f, const char *name, const H5Series *series) {
    if (!h5_ok(f))
        return;
    const H5ErrorHandler before = h5_enter();
    hsize_t now[5], most[5];
    shape_with(series, 0, now);
    shape_with(series, H5S_UNLIMITED, most);
    const hid_t space = h5_checked(f, H5Screate_simple(series->rank, now, most));
    const hid_t creation = h5_checked(f, H5Pcreate(H5P_DATASET_CREATE));
    h5_checked(f, H5Pset_chunk(creation, series->rank, series->chunk));
    h5_checked(f, H5Pset_obj_track_times(creation, false));
    if (series->level > 0) {
        h5_checked(f, H5Pset_shuffle(creation));
        h5_checked(f, H5Pset_deflate(creation, (unsigned)series->level));
    }
    const hid_t links = h5_checked(f, H5Pcreate(H5P_LINK_CREATE));
    h5_checked(f, H5Pset_create_intermediate_group(links, true));
    h5_release(f, h5_checked(f, H5Dcreate2(f->id, name, series->type, space, links, creation,
                                           H5P_DEFAULT)));
    h5_release(f, links);
    h5_release(f, creation);
    h5_release(f, space);
    h5_leave(before);
}

hid_t h5_open_series(H5File *f, const char *name, const H5Series *series, int64_t records) {
    hsize_t shape[5];
    shape_with(series, (hsize_t)records, shape);
    const hid_t set = h5_checked(f, H5Dopen2(f->id, name, H5P_DEFAULT));
    h5_checked(f, H5Dset_extent(set, shape));
    return set;
}

void h5_truncate_series(H5File *f, const char *name, const H5Series *series, int64_t records) {
    const H5ErrorHandler before = h5_enter();
    if (h5_ok(f))
        h5_release(f, h5_open_series(f, name, series, records));
    h5_leave(before);
}

int h5_deflate_level(H5File *f, const char *name) {
    const H5ErrorHandler before = h5_enter();
    const hid_t set = h5_checked(f, H5Dopen2(f->id, name, H5P_DEFAULT));
    const hid_t creation = h5_checked(f, H5Dget_create_plist(set));
    unsigned level = 0;
    H5Pget_filter_by_id2(creation, H5Z_FILTER_DEFLATE, NULL, &(size_t){1}, &level, 0, NULL, NULL);
    h5_release(f, creation);
    h5_release(f, set);
    h5_leave(before);
    return (int)level;
}

/* Copies the values into a contiguous buffer. HDF5 would write each strided value separately. */
static double *gather(Rows rows, int components, WispError *error) {
    double *values = error_calloc(error, (int64_t)rows.count * components, sizeof *values);
    for (int64_t n = 0; values && n < (int64_t)rows.count * components; n++)
        values[n] = rows.values[n / components * rows.width + rows.column + n % components];
    return values;
}

void h5_write_rows(H5File *f, const char *name, const H5Series *series, Rows rows) {
    double *values =
        h5_ok(f) && rows.count > 0
            ? gather(rows, (int)(series->shape[1] * (series->rank > 2 ? series->shape[2] : 1)),
                     &f->error)
            : NULL;
    if (!values)
        return;
    const H5ErrorHandler before = h5_enter();
    const hsize_t start[3] = {(hsize_t)rows.first},
                  taken[3] = {(hsize_t)rows.count, series->shape[1], series->shape[2]};
    const hid_t set = h5_open_series(f, name, series, rows.length);
    const hid_t to = h5_checked(f, H5Dget_space(set));
    const hid_t from = h5_checked(f, H5Screate_simple(series->rank, taken, NULL));
    h5_checked(f, H5Sselect_hyperslab(to, H5S_SELECT_SET, start, NULL, taken, NULL));
    h5_checked(f, H5Dwrite(set, H5T_NATIVE_DOUBLE, from, to, H5P_DEFAULT, values));
    h5_release(f, from);
    h5_release(f, to);
    h5_release(f, set);
    h5_leave(before);
    free(values);
}

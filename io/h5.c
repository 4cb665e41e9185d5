#include "io/h5.h"

#include <errno.h>
#include <string.h>

H5Reporter h5_enter(void) {
    H5Reporter before = {0};
    H5Eget_auto2(H5E_DEFAULT, &before.report, &before.data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    errno = 0;
    return before;
}

void h5_leave(H5Reporter before) {
    H5Eset_auto2(H5E_DEFAULT, before.report, before.data);
}

static bool is_sound(const H5File *f) {
    return f->error.status == WISP_OK;
}

/* Passes an HDF5 result on, and records it if it is a failure. */
static hid_t checked(H5File *f, hid_t result) {
    if (result < 0)
        error_set(&f->error, WISP_FAILED, "%s: cannot write: %s", f->path,
                  errno ? strerror(errno) : "HDF5 refused");
    return result;
}

/* Closes an identifier of any kind. */
static void release(H5File *f, hid_t id) {
    if (id >= 0)
        checked(f, H5Idec_ref(id));
}

/* HDF5 1.10's exit handler crashes on a file that failed to close. */
void h5_prepare(void) {
    H5dont_atexit();
}

void h5_create(H5File *f, const char *path, int64_t chunks) {
    const H5Reporter before = h5_enter();
    *f = (H5File){.path = path};
    const hid_t creation = checked(f, H5Pcreate(H5P_FILE_CREATE));
    const hid_t access = checked(f, H5Pcreate(H5P_FILE_ACCESS));
    /* A node of the chunk index holds 2K chunks. A kill while one splits loses earlier records,
     * so K is made large enough for the whole run, as far as the format allows. */
    const int64_t k = chunks / 2 + 32;
    checked(f, H5Pset_istore_k(creation, k < 32767 ? (unsigned)k : 32767));
    checked(f, H5Pset_file_locking(access, false, true)); /* or no reader could open it meanwhile */
    f->id = checked(f, H5Fcreate(path, H5F_ACC_TRUNC, creation, access));
    release(f, access);
    release(f, creation);
    h5_leave(before);
}

void h5_flush(H5File *f) {
    const H5Reporter before = h5_enter();
    if (is_sound(f))
        checked(f, H5Fflush(f->id, H5F_SCOPE_LOCAL));
    h5_leave(before);
}

void h5_close(H5File *f) {
    const H5Reporter before = h5_enter();
    release(f, f->id);
    h5_leave(before);
}

void h5_group(H5File *f, const char *name) {
    const H5Reporter before = h5_enter();
    if (is_sound(f))
        release(f, checked(f, H5Gcreate2(f->id, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    h5_leave(before);
}

static hid_t text_type(H5File *f, size_t size) {
    const hid_t type = checked(f, H5Tcopy(H5T_C_S1));
    checked(f, H5Tset_size(type, size));
    checked(f, size == H5T_VARIABLE ? H5Tset_cset(type, H5T_CSET_UTF8)
                                    : H5Tset_strpad(type, H5T_STR_NULLPAD));
    return type;
}

void h5_text(H5File *f, const char *name, const char *text) {
    if (!is_sound(f))
        return;
    const H5Reporter before = h5_enter();
    const hid_t type = text_type(f, H5T_VARIABLE), space = checked(f, H5Screate(H5S_SCALAR));
    const hid_t set =
        checked(f, H5Dcreate2(f->id, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    checked(f, H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, &text));
    release(f, set);
    release(f, space);
    release(f, type);
    h5_leave(before);
}

void h5_attribute(H5File *f, const char *object, const char *name, hid_t type, int count,
                  const void *values) {
    if (!is_sound(f))
        return;
    const H5Reporter before = h5_enter();
    const hid_t owner = checked(f, H5Oopen(f->id, object, H5P_DEFAULT));
    const hid_t space = checked(f, H5Screate_simple(count > 0, &(hsize_t){count}, NULL));
    const hid_t attribute =
        checked(f, H5Aexists(owner, name) > 0
                       ? H5Aopen(owner, name, H5P_DEFAULT)
                       : H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    checked(f, H5Awrite(attribute, type, values));
    release(f, attribute);
    release(f, space);
    release(f, owner);
    h5_leave(before);
}

void h5_text_attribute(H5File *f, const char *object, const char *name, const char *text) {
    const hid_t type = text_type(f, H5T_VARIABLE);
    h5_attribute(f, object, name, type, 0, &text);
    release(f, type);
}

void h5_ascii_attribute(H5File *f, const char *object, const char *name, const char *text) {
    const hid_t type = text_type(f, strlen(text));
    h5_attribute(f, object, name, type, 0, text);
    release(f, type);
}

static void shape_with(const H5Series *series, hsize_t records, hsize_t shape[5]) {
    memcpy(shape, series->shape, sizeof series->shape);
    shape[0] = records;
}

void h5_series(H5File *f, const char *name, const H5Series *series) {
    if (!is_sound(f))
        return;
    const H5Reporter before = h5_enter();
    hsize_t now[5], most[5];
    shape_with(series, 0, now);
    shape_with(series, H5S_UNLIMITED, most);
    const hid_t space = checked(f, H5Screate_simple(series->rank, now, most));
    const hid_t creation = checked(f, H5Pcreate(H5P_DATASET_CREATE));
    checked(f, H5Pset_chunk(creation, series->rank, series->chunk));
    if (series->compressed) {
        checked(f, H5Pset_shuffle(creation));
        checked(f, H5Pset_deflate(creation, 1));
    }
    const hid_t links = checked(f, H5Pcreate(H5P_LINK_CREATE));
    checked(f, H5Pset_create_intermediate_group(links, true));
    release(f,
            checked(f, H5Dcreate2(f->id, name, series->type, space, links, creation, H5P_DEFAULT)));
    release(f, links);
    release(f, creation);
    release(f, space);
    h5_leave(before);
}

void h5_put_record(H5File *f, const char *name, const H5Series *series, int64_t record,
                   const void *values) {
    if (!is_sound(f))
        return;
    const H5Reporter before = h5_enter();
    const hsize_t start[5] = {(hsize_t)record};
    hsize_t grown[5], one[5];
    shape_with(series, start[0] + 1, grown);
    shape_with(series, 1, one);
    const hid_t set = checked(f, H5Dopen2(f->id, name, H5P_DEFAULT));
    checked(f, H5Dset_extent(set, grown));
    const hid_t to = checked(f, H5Dget_space(set));
    const hid_t from = checked(f, H5Screate_simple(series->rank, one, NULL));
    checked(f, H5Sselect_hyperslab(to, H5S_SELECT_SET, start, NULL, one, NULL));
    checked(f, H5Dwrite(set, series->type, from, to, H5P_DEFAULT, values));
    release(f, from);
    release(f, to);
    release(f, set);
    h5_leave(before);
}

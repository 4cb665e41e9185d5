#include "io/matrix/hdf5.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "io/matrix/hdf5_array.h"
#include "io/matrix/layout.h"
#include "io/matrix/matlab.h"

/* An HDF5 call fails if it is given an invalid identifier, so only the last of a chain is
 * checked. */

enum { MAX_LISTED = 20 };

/* HDF5 needs to seek, so a pipe or a gzipped file is first read into a file image in memory. An
 * image must be opened under a name that no real file has. */
static hid_t open_image(Reader *r) {
    enum { STEP = 1 << 16 };
    Buffer image = {0};
    for (size_t given = STEP; given == STEP;) {
        void *const room = reader_extend(r, &image, STEP);
        given = room ? reader_bytes(r, room, STEP) : 0;
        image.size -= room ? STEP - given : 0;
    }
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, STEP, false);
    H5Pset_file_image(access, image.data, image.size);
    free(image.data);
    const hid_t file = reader_ok(r) ? H5Fopen("/dev/null/image", H5F_ACC_RDONLY, access) : -1;
    H5Pclose(access);
    return file;
}

static hid_t open_file(Reader *r) {
    struct stat status;
    const bool seeks = gzdirect(r->file) && stat(r->name, &status) == 0 && S_ISREG(status.st_mode);
    return seeks ? H5Fopen(r->name, H5F_ACC_RDONLY, H5P_DEFAULT) : open_image(r);
}

/* H5I_DATASET, H5I_GROUP and so on, or H5I_BADID if nothing has that name. */
static H5I_type_t kind_of(hid_t file, const char *name) {
    const hid_t object = H5Oopen(file, name, H5P_DEFAULT);
    const H5I_type_t kind = H5Iget_type(object);
    H5Oclose(object);
    return kind;
}

typedef struct {
    int count;
    char names[1024];
} Listing;

/* A MATLAB variable may be a group, as a sparse matrix is. */
static bool is_variable(hid_t file, const char *name) {
    return kind_of(file, name) == H5I_DATASET || matlab_is_variable(file, name);
}

static herr_t list_link(hid_t file, const char *name, const H5L_info_t *link, void *data) {
    Listing *const list = data;
    if (link->type != H5L_TYPE_HARD || !is_variable(file, name) || matlab_is_internal(file, name))
        return 0;
    if (list->count++ < MAX_LISTED)
        text_append(list->names, sizeof list->names, "%s/%s", list->count > 1 ? ", " : "", name);
    else
        text_append(list->names, sizeof list->names, " and more");
    return list->count > MAX_LISTED;
}

static hid_t open_variable(Reader *r, hid_t file, const char *name) {
    if (name && is_variable(file, name))
        return H5Oopen(file, name, H5P_DEFAULT);
    Listing list = {0};
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, list_link, &list);
    if (list.count == 0)
        reader_fail(r, "the file has no dataset");
    else if (name)
        reader_fail(r, "there is no dataset %s; the file has %s", name, list.names);
    else if (list.count > 1)
        reader_fail(r, "name a dataset, as in %s:/path; the file has %s", r->name, list.names);
    return reader_ok(r) ? H5Oopen(file, list.names, H5P_DEFAULT) : -1;
}

static bool read_variable(Reader *r, hid_t file, hid_t variable, WispMatrix *A) {
    if (matlab_is_variable(variable, "."))
        return matlab_read(r, file, variable, A);
    return hdf5_array_read(r, file, variable, A) && matrix_to_column_major(r, A) &&
           matrix_check_finite(r, A);
}

bool hdf5_matrix_read(Reader *r, const char *dataset, WispMatrix *A) {
    const H5ErrorHandler before = h5_enter();
    const hid_t file = open_file(r);
    if (file < 0)
        reader_fail(r, "HDF5 cannot open it: it is of another format, damaged, or being written");
    const hid_t variable = open_variable(r, file, dataset);
    const bool done = reader_ok(r) && read_variable(r, file, variable, A);
    H5Oclose(variable);
    H5Fclose(file);
    h5_leave(before);
    return done;
}

static bool adds_to_existing_file(const AtomicFile *file, const char *dataset) {
    struct stat status;
    return dataset && fstat(file->target_descriptor, &status) == 0 && status.st_size > 0;
}

static bool is_mat_file(const char *path) {
    Reader r;
    const bool found = reader_open(&r, path, NULL) && matlab_is_v73(&r);
    reader_close(&r, &(WispError){0});
    return found;
}

static const char *why_unwritable(hid_t file, const char *dataset, bool overwrite) {
    if (file < 0)
        return "HDF5 cannot open the file: it is of another format, damaged, or being written";
    if (matlab_is_internal(file, dataset))
        return "this path leads into a MATLAB variable; choose another";
    for (const char *end = dataset; (end = strchr(end + 1, '/'));) {
        char parent[PATH_MAX];
        text_format(parent, sizeof parent, "%.*s", (int)(end - dataset), dataset);
        if (kind_of(file, parent) == H5I_DATASET)
            return "this path leads through a dataset; choose another";
    }
    const H5I_type_t kind = kind_of(file, dataset);
    if (kind == H5I_DATASET)
        return overwrite ? NULL : "this dataset exists; --overwrite replaces it";
    return kind == H5I_BADID ? NULL : "this is a group; name a dataset within it";
}

bool hdf5_matrix_can_write(const AtomicFile *file, const char *dataset, bool overwrite,
                           WispError *error) {
    const char *cause = NULL;
    if (dataset && dataset[strlen(dataset) - 1] == '/') {
        cause = "this is a group; name a dataset within it";
    } else if (adds_to_existing_file(file, dataset) && is_mat_file(file->target)) {
        cause = "this is a MAT-file, which wisp only reads; write to another file";
    } else if (adds_to_existing_file(file, dataset)) {
        const H5ErrorHandler before = h5_enter();
        const hid_t id = H5Fopen(file->target, H5F_ACC_RDONLY, H5P_DEFAULT);
        cause = why_unwritable(id, dataset, overwrite);
        H5Fclose(id);
        h5_leave(before);
    }
    return !cause || error_set(error, WISP_BAD_INPUT, "%s:%s: %s", file->name, dataset, cause);
}

static bool put_dataset(hid_t file, const char *name, const WispMatrix *T) {
    H5Ldelete(file, name, H5P_DEFAULT); /* if there is one */
    const hid_t type = T->is_complex ? hdf5_complex_type("r", "i") : H5Tcopy(H5T_NATIVE_DOUBLE);
    const hid_t space = H5Screate_simple(2, (const hsize_t[]){T->cols, T->rows}, NULL);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, true);
    const hid_t set = H5Dcreate2(file, name, type, space, links, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, T->values) >= 0;
    const bool closed = H5Dclose(set) >= 0;
    H5Pclose(links);
    H5Sclose(space);
    H5Tclose(type);
    return written && closed;
}

bool hdf5_matrix_write(const AtomicFile *file, const char *dataset, const WispMatrix *T,
                       WispError *error) {
    const bool joins = adds_to_existing_file(file, dataset);
    if (joins && !atomic_file_copy_target(file, error))
        return false;
    const H5ErrorHandler before = h5_enter();
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true); /* on NFS it would clash with our own lock */
    const hid_t id = joins ? H5Fopen(file->temp_path, H5F_ACC_RDWR, access)
                           : H5Fcreate(file->temp_path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    const bool written = put_dataset(id, dataset ? dataset : "/matrix", T);
    const bool done = (H5Fclose(id) >= 0 && written) || atomic_file_fail(file, error);
    h5_leave(before);
    return done;
}

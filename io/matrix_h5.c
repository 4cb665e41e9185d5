#include "io/matrix_h5.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "io/matrix_layout.h"

/* An HDF5 call that is given a failed identifier fails too, so a chain is checked at its end. */

/* Past so many values, a dataset must store as much as deflate would. */
enum { FREE_VALUES = 1 << 24, MOST_LISTED = 20 };

/* HDF5 seeks, so a pipe or a gzipped file is first read into memory. Such an image must be opened
 * under a name that no file has. */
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

static herr_t list_link(hid_t file, const char *name, const H5L_info_t *link, void *data) {
    Listing *const list = data;
    if (link->type != H5L_TYPE_HARD || kind_of(file, name) != H5I_DATASET)
        return 0;
    if (list->count++ < MOST_LISTED)
        text_append(list->names, sizeof list->names, "%s/%s", list->count > 1 ? ", " : "", name);
    else
        text_append(list->names, sizeof list->names, " and more");
    return list->count > MOST_LISTED;
}

static hid_t open_dataset(Reader *r, hid_t file, const char *name) {
    if (name && kind_of(file, name) == H5I_DATASET)
        return H5Dopen2(file, name, H5P_DEFAULT);
    Listing list = {0};
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, list_link, &list);
    if (list.count == 0)
        reader_fail(r, "the file has no dataset");
    else if (name)
        reader_fail(r, "there is no dataset %s; the file has %s", name, list.names);
    else if (list.count > 1)
        reader_fail(r, "name a dataset, as in %s:/path; the file has %s", r->name, list.names);
    return reader_ok(r) ? H5Dopen2(file, list.names, H5P_DEFAULT) : -1;
}

static hid_t complex_type(const char *real, const char *imaginary) {
    const hid_t type = H5Tcreate(H5T_COMPOUND, 2 * sizeof(double));
    H5Tinsert(type, real, 0, H5T_NATIVE_DOUBLE);
    H5Tinsert(type, imaginary, sizeof(double), H5T_NATIVE_DOUBLE);
    return type;
}

/* The type to read a stored one as, or −1. h5py stores booleans as an enumeration. */
static hid_t memory_type(hid_t stored) {
    static const char *const parts[][2] = {{"r", "i"}, {"re", "im"}, {"real", "imag"}};
    const H5T_class_t kind = H5Tget_class(stored);
    if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM)
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    for (int k = 0; kind == H5T_COMPOUND && H5Tget_nmembers(stored) == 2 && k < COUNT_OF(parts);
         k++)
        if (H5Tget_member_index(stored, parts[k][0]) >= 0 &&
            H5Tget_member_index(stored, parts[k][1]) >= 0)
            return complex_type(parts[k][0], parts[k][1]);
    return -1;
}

static bool read_shape(Reader *r, hid_t set, WispMatrix *A) {
    hsize_t sides[H5S_MAX_RANK] = {0};
    const hid_t space = H5Dget_space(set);
    const int rank = H5Sget_simple_extent_dims(space, sides, NULL);
    const bool has_values = H5Sget_simple_extent_type(space) != H5S_NULL;
    H5Sclose(space);
    if (rank < 0 || !has_values)
        return reader_fail(r, "the dataset is empty or damaged");
    return arrange_shape(r, rank, (const uint64_t[]){sides[0], sides[1]}, A);
}

static bool is_stored(Reader *r, hid_t file, hid_t set, const WispMatrix *A) {
    hsize_t file_size = 0;
    H5Fget_filesize(file, &file_size);
    const double stored = fmin((double)H5Dget_storage_size(set), (double)file_size);
    return A->rows * A->cols <= FREE_VALUES ||
           (double)(A->rows * A->cols) <= H5_MOST_SHRINKAGE * stored ||
           reader_fail(r, "the dataset claims %lld×%lld values but stores only %s; write them all",
                       (long long)A->rows, (long long)A->cols, text_of_bytes(stored).text);
}

static bool read_values(Reader *r, hid_t set, WispMatrix *A) {
    const hid_t stored = H5Dget_type(set), type = memory_type(stored);
    if (type < 0)
        reader_fail(r, "the dataset does not hold integers, floats or complex numbers");
    else
        *A = host_matrix_dense(A->rows, A->cols, H5Tget_class(type) == H5T_COMPOUND, &r->error);
    if (A->values && H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, A->values) < 0)
        reader_fail(r, "the dataset is damaged, or compressed by a filter that HDF5 lacks here; "
                       "save it again, plain or with gzip");
    H5Tclose(type);
    H5Tclose(stored);
    return reader_ok(r);
}

bool dataset_read(Reader *r, const char *dataset, WispMatrix *A) {
    h5_prepare();
    const H5Reporter before = h5_enter();
    const hid_t file = open_file(r);
    if (file < 0)
        reader_fail(r, "HDF5 cannot open it: it is of another format, damaged, or being written");
    const hid_t set = open_dataset(r, file, dataset);
    const bool done = reader_ok(r) && read_shape(r, set, A) && is_stored(r, file, set, A) &&
                      read_values(r, set, A) && arrange_rows(r, A) && entries_are_finite(r, A);
    H5Dclose(set);
    H5Fclose(file);
    h5_leave(before);
    return done;
}

static bool joins_others(const Replacement *file, const char *dataset) {
    struct stat status;
    return dataset && fstat(file->claim, &status) == 0 && status.st_size > 0;
}

static const char *obstacle(hid_t file, const char *dataset, bool overwrite) {
    if (file < 0)
        return "HDF5 cannot open the file: it is of another format, damaged, or being written";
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

bool dataset_can_write(const Replacement *file, const char *dataset, bool overwrite,
                       WispError *error) {
    const char *cause = NULL;
    if (dataset && dataset[strlen(dataset) - 1] == '/') {
        cause = "this is a group; name a dataset within it";
    } else if (joins_others(file, dataset)) {
        h5_prepare();
        const H5Reporter before = h5_enter();
        const hid_t id = H5Fopen(file->target, H5F_ACC_RDONLY, H5P_DEFAULT);
        cause = obstacle(id, dataset, overwrite);
        H5Fclose(id);
        h5_leave(before);
    }
    return !cause || error_set(error, WISP_BAD_INPUT, "%s:%s: %s", file->name, dataset, cause);
}

static bool put_dataset(hid_t file, const char *name, const WispMatrix *T) {
    H5Ldelete(file, name, H5P_DEFAULT); /* if there is one */
    const hid_t type = T->is_complex ? complex_type("r", "i") : H5Tcopy(H5T_NATIVE_DOUBLE);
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

bool dataset_write(const Replacement *file, const char *dataset, const WispMatrix *T,
                   WispError *error) {
    const bool joins = joins_others(file, dataset);
    if (joins && !replacement_copy(file, error))
        return false;
    h5_prepare();
    const H5Reporter before = h5_enter();
    const hid_t id = joins ? H5Fopen(file->draft, H5F_ACC_RDWR, H5P_DEFAULT)
                           : H5Fcreate(file->draft, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = put_dataset(id, dataset ? dataset : "/matrix", T);
    const bool done = (H5Fclose(id) >= 0 && written) || replacement_fail(file, error);
    h5_leave(before);
    return done;
}

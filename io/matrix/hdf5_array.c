#include "io/matrix/hdf5_array.h"

#include <math.h>

#include "io/matrix/layout.h"

/* A dataset with more values than this must store at least as many bytes as deflate would need. */
enum { UNCHECKED_VALUES = 1 << 24 };

hid_t hdf5_complex_type(const char *real, const char *imaginary) {
    const hid_t type = H5Tcreate(H5T_COMPOUND, 2 * sizeof(double));
    H5Tinsert(type, real, 0, H5T_NATIVE_DOUBLE);
    H5Tinsert(type, imaginary, sizeof(double), H5T_NATIVE_DOUBLE);
    return type;
}

/* Returns the memory type for a stored type, or −1. h5py stores booleans as an enumeration. */
static hid_t memory_type(hid_t stored) {
    static const char *const parts[][2] = {{"r", "i"}, {"re", "im"}, {"real", "imag"}};
    const H5T_class_t kind = H5Tget_class(stored);
    if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM)
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    for (int k = 0; kind == H5T_COMPOUND && H5Tget_nmembers(stored) == 2 && k < COUNT_OF(parts);
         k++)
        if (H5Tget_member_index(stored, parts[k][0]) >= 0 &&
            H5Tget_member_index(stored, parts[k][1]) >= 0)
            return hdf5_complex_type(parts[k][0], parts[k][1]);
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
    return matrix_set_shape(r, rank, (const uint64_t[]){sides[0], sides[1]}, A);
}

static bool is_stored(Reader *r, hid_t file, hid_t set, const WispMatrix *A) {
    hsize_t file_size = 0;
    H5Fget_filesize(file, &file_size);
    const double stored = fmin((double)H5Dget_storage_size(set), (double)file_size);
    return A->rows * A->cols <= UNCHECKED_VALUES ||
           (double)(A->rows * A->cols) <= H5_MAX_COMPRESSION_RATIO * stored ||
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

bool hdf5_array_read(Reader *r, hid_t file, hid_t set, WispMatrix *A) {
    return read_shape(r, set, A) && is_stored(r, file, set, A) && read_values(r, set, A);
}

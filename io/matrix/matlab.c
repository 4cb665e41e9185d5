#include "io/matrix/matlab.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/matrix/hdf5_array.h"
#include "io/matrix/layout.h"

enum { BANNER_BYTES = 512 };

bool matlab_is_v73(Reader *r) {
    char start[BANNER_BYTES + sizeof HDF5_MAGIC] = "";
    reader_peek(r, start, sizeof start - 1);
    return reader_starts_with(r, "MATLAB") && strcmp(start + BANNER_BYTES, HDF5_MAGIC) == 0;
}

/* Version 4 starts with a small 32-bit integer. MATLAB also gives the name .mat to text tables. */
bool matlab_is_before_v73(Reader *r, bool is_named_mat) {
    char start[4];
    if (reader_starts_with(r, "MATLAB 5.0 MAT"))
        return true;
    return is_named_mat && reader_peek(r, start, sizeof start) == sizeof start &&
           (memcmp(start, "\0\0", 2) == 0 || memcmp(start + 2, "\0\0", 2) == 0);
}

bool matlab_is_variable(hid_t place, const char *name) {
    return H5Aexists_by_name(place, name, "MATLAB_class", H5P_DEFAULT) > 0;
}

bool matlab_is_internal(hid_t file, const char *path) {
    path += strspn(path, "/");
    for (const char *end = strchr(path, '/'); end; end = strchr(end + 1, '/')) {
        char parent[PATH_MAX];
        text_format(parent, sizeof parent, "%.*s", (int)(end - path), path);
        if (strcmp(parent, "#refs#") == 0 || strcmp(parent, "#subsystem#") == 0 ||
            matlab_is_variable(file, parent))
            return true;
    }
    return false;
}

/* Reads an attribute that has exactly one value. */
static bool read_attribute(hid_t variable, const char *name, hid_t type, void *value) {
    const hid_t attribute = H5Aopen(variable, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool done =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return done;
}

/* MATLAB stores the name with a fixed length, and h5py with a variable one. */
static ShortText class_of(hid_t variable) {
    ShortText name = {""};
    const hid_t attribute = H5Aopen(variable, "MATLAB_class", H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    char *text = NULL;
    if (H5Tis_variable_str(type) > 0) {
        if (read_attribute(variable, "MATLAB_class", type, (void *)&text) && text)
            text_format(name.text, sizeof name.text, "%s", text);
    } else if (H5Tget_class(type) == H5T_STRING && H5Tget_size(type) < sizeof name.text) {
        read_attribute(variable, "MATLAB_class", type, name.text);
    }
    H5free_memory(text);
    H5Tclose(type);
    H5Aclose(attribute);
    return name;
}

static bool is_numeric(const char *class) {
    static const char *const classes[] = {"double", "single", "logical", "int8",   "int16", "int32",
                                          "int64",  "uint8",  "uint16",  "uint32", "uint64"};
    for (int k = 0; k < COUNT_OF(classes); k++)
        if (strcmp(class, classes[k]) == 0)
            return true;
    return false;
}

/* MATLAB stores by columns and lists the axes in reverse, so the values are in order already. */
static bool read_full(Reader *r, hid_t file, hid_t set, WispMatrix *A) {
    const hid_t space = H5Dget_space(set);
    const bool has_two_axes = H5Sget_simple_extent_ndims(space) == 2;
    H5Sclose(space);
    if (!hdf5_array_read(r, file, set, A))
        return false;
    if (has_two_axes) {
        const int64_t cols = A->rows;
        A->rows = A->cols;
        A->cols = cols;
    }
    return matrix_check_finite(r, A);
}

/* Compressed sparse columns, counted from 0: column j has the entries from jc[j] to jc[j + 1], in
 * the rows ir. A matrix of zeros has only jc. */
typedef struct {
    WispMatrix jc, ir, data;
    int64_t rows, cols, entries;
} Columns;

static bool refuse_sparse(Reader *r, const char *member) {
    return reader_fail(
        r, "the sparse matrix is damaged: its '%s' is missing, short or out of range", member);
}

static bool read_member(Reader *r, hid_t file, hid_t group, const char *name, int64_t least,
                        WispMatrix *member) {
    const hid_t set = H5Dopen2(group, name, H5P_DEFAULT);
    const bool done = set >= 0 && hdf5_array_read(r, file, set, member);
    H5Dclose(set);
    if (done && host_matrix_entries(member) >= least)
        return true;
    refuse_sparse(r, name);
    return false;
}

static bool is_index(double value, double least, double most) {
    return value >= least && value <= most && value == floor(value);
}

static bool read_column_starts(Reader *r, hid_t file, hid_t group, Columns *c) {
    uint64_t rows;
    if (!read_attribute(group, "MATLAB_sparse", H5T_NATIVE_UINT64, &rows))
        return refuse_sparse(r, "MATLAB_sparse");
    WispMatrix shape = {0};
    if (!read_member(r, file, group, "jc", 1, &c->jc) ||
        !matrix_set_shape(r, 2, (const uint64_t[]){rows, (uint64_t)host_matrix_entries(&c->jc) - 1},
                          &shape))
        return false;
    const double *const jc = c->jc.values;
    for (int64_t j = 0; j <= shape.cols; j++)
        if (!is_index(jc[j], j ? jc[j - 1] : 0, j ? INT32_MAX : 0))
            return refuse_sparse(r, "jc");
    c->rows = shape.rows;
    c->cols = shape.cols;
    c->entries = (int64_t)jc[c->cols];
    return matrix_check_sparse_size(r, c->rows, c->cols, c->entries);
}

static bool list_indices(Reader *r, const Columns *c, int32_t (*indices)[2]) {
    const int parts = host_matrix_parts(&c->data);
    for (int64_t k = 0, j = 0; k < c->entries; k++) {
        while ((double)k >= c->jc.values[j + 1])
            j++;
        if (!is_index(c->ir.values[k], 0, (double)c->rows - 1))
            return refuse_sparse(r, "ir");
        indices[k][0] = (int32_t)c->ir.values[k];
        indices[k][1] = (int32_t)j;
        const double *const value = c->data.values + k * parts;
        if (!isfinite(value[0]) || !isfinite(value[parts - 1]))
            return reader_fail(r, "element [%d, %d], counting from 0, is not a finite number",
                               indices[k][0], indices[k][1]);
    }
    return true;
}

static bool arrange_columns(Reader *r, const Columns *c, WispMatrix *A) {
    int32_t(*const indices)[2] = error_calloc(&r->error, c->entries + 1, sizeof *indices);
    const Triplets t = {c->rows, c->cols, c->entries,    c->data.is_complex,
                        GENERAL, indices, c->data.values};
    const bool done = indices && list_indices(r, c, indices) && matrix_from_triplets(r, &t, A);
    free(indices);
    return done;
}

static bool read_sparse(Reader *r, hid_t file, hid_t group, WispMatrix *A) {
    Columns c = {0};
    const bool done =
        read_column_starts(r, file, group, &c) &&
        (c.entries == 0 || (read_member(r, file, group, "ir", c.entries, &c.ir) &&
                            read_member(r, file, group, "data", c.entries, &c.data))) &&
        arrange_columns(r, &c, A);
    host_matrix_free(&c.jc);
    host_matrix_free(&c.ir);
    host_matrix_free(&c.data);
    return done;
}

bool matlab_read(Reader *r, hid_t file, hid_t variable, WispMatrix *A) {
    const ShortText class = class_of(variable);
    char name[256] = "";
    H5Iget_name(variable, name, sizeof name);
    if (strcmp(class.text, "struct") == 0)
        return reader_fail(r, "%s is a MATLAB struct; name a field of it, as in %s:%s/field", name,
                           r->name, name);
    if (!is_numeric(class.text))
        return reader_fail(r, "%s is of MATLAB's class '%s'; save a numeric or logical matrix",
                           name, class.text);
    int is_empty = 0; /* then the dataset holds the array's size */
    if (read_attribute(variable, "MATLAB_empty", H5T_NATIVE_INT, &is_empty) && is_empty)
        return reader_fail(r, "%s is an empty array; a matrix needs a row and a column", name);
    return (H5Iget_type(variable) == H5I_GROUP ? read_sparse : read_full)(r, file, variable, A);
}

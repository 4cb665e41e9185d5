#include "io/matrix/overlap.h"

#include "base/output_file.h"
#include "io/hdf5/file.h"

/* Gets an object reference, which is the same for every link to it. Returns false if there is
 * none. */
static bool find_object(hid_t file, const char *name, hobj_ref_t *object) {
    return H5Rcreate(object, file, name, H5R_OBJECT, -1) >= 0;
}

bool matrix_names_overlap(const MatrixName *output, const MatrixName *input) {
    if (!paths_are_same_file(output->path, input->path))
        return false;
    if (!output->dataset)
        return true;
    const H5ErrorHandler before = h5_enter();
    const hid_t file = H5Fopen(output->path, H5F_ACC_RDONLY, H5P_DEFAULT);
    hobj_ref_t replaced, read;
    /* An input that names no dataset is the only matrix in its file. */
    const bool overlap =
        find_object(file, output->dataset, &replaced) &&
        (!input->dataset || (find_object(file, input->dataset, &read) && read == replaced));
    H5Fclose(file);
    h5_leave(before);
    return overlap;
}

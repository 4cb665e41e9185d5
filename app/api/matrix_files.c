/* The matrix file calls of wisp.h, which choose a reader or a writer by format. */
#include "app/api/wisp.h"

#include "base/host_algebra.h"
#include "base/temp_file.h"
#include "io/file_kind.h"
#include "io/matrix/file_name.h"
#include "io/matrix/hdf5.h"
#include "io/matrix/layout.h"
#include "io/matrix/market.h"
#include "io/matrix/matlab.h"
#include "io/matrix/npy.h"
#include "io/matrix/table.h"
#include "io/matrix/table_cells.h"

/* Without its banner, a Matrix Market file would pass for a table of three columns. */
static bool read_text(Reader *r, const MatrixName *name, WispMatrix *A) {
    char *line;
    while ((line = reader_line(r))) {
        if (market_is_banner(line))
            return market_read(r, line, A);
        cells_trim(line);
        if (*line)
            break;
    }
    if (line && name->format == FORMAT_MARKET)
        return reader_fail(r, "there is no banner above this line, such as '%%%%MatrixMarket "
                              "matrix coordinate real general'; a plain table goes in a .txt");
    return table_read(r, line, A);
}

static bool read_any(Reader *r, const MatrixName *name, WispMatrix *A) {
    if (reader_starts_with(r, "PK\x03\x04"))
        return reader_fail(r, "this is a zip archive, such as .npz or .xlsx; save the matrix as "
                              ".npy or .csv");
    if (matlab_is_v73(r))
        return hdf5_matrix_read(r, name->dataset, A);
    if (matlab_is_before_v73(r, name->format == FORMAT_MATLAB))
        return reader_fail(r, "this is a MAT-file older than version 7.3; save it again with "
                              "save(…, '-v7.3'), or as Matrix Market");
    if (!name->dataset && reader_starts_with(r, NPY_MAGIC))
        return npy_read(r, A);
    /* HDF5's signature may follow a user block, so the file's name counts too. */
    if (name->dataset || name->format == FORMAT_HDF5 || reader_starts_with(r, HDF5_MAGIC))
        return hdf5_matrix_read(r, name->dataset, A);
    return read_text(r, name, A);
}

bool wisp_matrix_read(const char *name, WispMatrix *A, WispNotes *notes, WispError *error) {
    const MatrixName parts = matrix_name(name);
    Reader r;
    *A = (WispMatrix){0};
    if (!reader_open(&r, parts.path, notes) || !read_any(&r, &parts, A))
        host_matrix_free(A);
    WispError cause = {0};
    reader_close(&r, &cause);
    return file_kind_explain(parts.path, ROLE_MATRIX, &cause, error);
}

/* A new dataset replaces nothing, so it may join an existing file without `overwrite`. */
static bool begin(AtomicFile *file, const MatrixName *name, bool overwrite, WispError *error) {
    if (!matrix_name_is_writable(name, error) ||
        !atomic_file_begin(file, name->path, overwrite || name->dataset, error))
        return false;
    if (hdf5_matrix_can_write(file, name->dataset, overwrite, error))
        return true;
    atomic_file_abandon(file);
    return false;
}

bool wisp_matrix_can_write(const char *name, bool overwrite, WispError *error) {
    const MatrixName parts = matrix_name(name);
    AtomicFile file;
    if (!begin(&file, &parts, overwrite, error))
        return false;
    atomic_file_abandon(&file);
    return true;
}

static bool write_stream(const AtomicFile *file, const MatrixName *name, const WispMatrix *A,
                         WispError *error) {
    gzFile out = gzopen(file->temp_path, name->is_gzipped ? "we" : "weT");
    if (!out)
        return atomic_file_fail(file, error);
    if (name->format == FORMAT_MARKET)
        market_write(out, A);
    else if (name->format == FORMAT_NPY)
        npy_write(out, A);
    else
        table_write(out, A, name->separator);
    int status;
    gzerror(out, &status);
    return (gzclose(out) == Z_OK && status == Z_OK) || atomic_file_fail(file, error);
}

/* All formats but Matrix Market are row-major, which is the layout of the column-major
 * transpose. */
static bool write_any(const AtomicFile *file, const MatrixName *name, const WispMatrix *A,
                      WispError *error) {
    if (name->format == FORMAT_MARKET)
        return write_stream(file, name, A, error);
    WispMatrix T = matrix_dense_transpose(A, error);
    const bool done =
        T.values && (name->format == FORMAT_HDF5 ? hdf5_matrix_write(file, name->dataset, &T, error)
                                                 : write_stream(file, name, &T, error));
    host_matrix_free(&T);
    return done;
}

bool wisp_matrix_write(const char *name, const WispMatrix *A, bool overwrite, WispError *error) {
    const MatrixName parts = matrix_name(name);
    AtomicFile file;
    if (!host_matrix_check(A, "the matrix", error) || !begin(&file, &parts, overwrite, error))
        return false;
    temp_files_remove_stale(file.target);
    if (write_any(&file, &parts, A, error))
        return atomic_file_commit(&file, error);
    atomic_file_abandon(&file);
    return false;
}

void wisp_matrix_free(WispMatrix *A) {
    if (A)
        host_matrix_free(A);
}

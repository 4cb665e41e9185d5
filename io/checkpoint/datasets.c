#include "io/checkpoint/datasets.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* An HDF5 call fails if it is given an invalid identifier, so only the last of a chain is
 * checked. */

enum { MAX_TEXT_BYTES = 1 << 28 };

hid_t checkpoint_check_write(CheckpointFile *c, hid_t result) {
    if (result < 0)
        error_set(&c->error, WISP_FAILED, "%s: cannot write the checkpoint: %s", c->path,
                  errno ? strerror(errno) : "HDF5 refused");
    return result;
}

bool checkpoint_refuse(CheckpointFile *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_at(&c->error, WISP_BAD_INPUT, c->path, format, arguments);
    va_end(arguments);
    return false;
}

bool checkpoint_damaged(CheckpointFile *c, const char *name) {
    return checkpoint_refuse(c, "this checkpoint is damaged: its %s is missing or corrupt", name);
}

static bool close_dataset(CheckpointFile *c) {
    const bool closed = c->dataset < 0 || H5Dclose(c->dataset) >= 0;
    c->dataset = H5I_INVALID_HID;
    return closed;
}

bool checkpoint_close(CheckpointFile *c) {
    const bool closed = close_dataset(c);
    return (c->file < 0 || H5Fclose(c->file) >= 0) && closed;
}

/* An ArchivePiece as an HDF5 hyperslab. */
typedef struct {
    const char *name;
    hid_t type;
    int rank;
    hsize_t shape[ARCHIVE_MAX_RANK], start[ARCHIVE_MAX_RANK], count[ARCHIVE_MAX_RANK];
    hsize_t elements;
    bool is_first;
} Slab;

static Slab slab_of(const CheckpointFile *c, const ArchivePiece *piece) {
    const bool is_float = piece->type == ARCHIVE_REAL && c->precision == WISP_F32;
    const hid_t real = is_float ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    Slab s = {piece->name, piece->type == ARCHIVE_COUNT ? H5T_NATIVE_INT64 : real, piece->rank,
              .elements = 1, .is_first = true};
    for (int axis = 0; axis < piece->rank; axis++) {
        s.shape[axis] = (hsize_t)piece->shape[axis];
        s.start[axis] = (hsize_t)piece->start[axis];
        s.count[axis] = (hsize_t)piece->count[axis];
        s.elements *= s.count[axis];
        s.is_first &= s.start[axis] == 0;
    }
    return s;
}

static Slab text_slab(const char *name, size_t bytes) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, bytes);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return (Slab){name, type, 1, {1}, {0}, {1}, 1, true};
}

/* Creates a dataset in which each ArchivePiece is one chunk, with a Fletcher-32 checksum. */
static void create_dataset(CheckpointFile *c, const Slab *s) {
    const hid_t space = H5Screate_simple(s->rank, s->shape, NULL);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE), links = H5Pcreate(H5P_LINK_CREATE);
    checkpoint_check_write(c, close_dataset(c) ? 0 : -1);
    checkpoint_check_write(c, H5Pset_chunk(creation, s->rank, s->count));
    checkpoint_check_write(c, H5Pset_fletcher32(creation));
    checkpoint_check_write(c, H5Pset_create_intermediate_group(links, true));
    c->dataset = checkpoint_check_write(
        c, H5Dcreate2(c->file, s->name, s->type, space, links, creation, H5P_DEFAULT));
    H5Pclose(links);
    H5Pclose(creation);
    H5Sclose(space);
}

/* Opens a dataset and checks its shape, type and storage. HDF5 would silently convert another type,
 * and return zeros for chunks that were never stored. */
static bool open_dataset(CheckpointFile *c, const Slab *s) {
    close_dataset(c);
    c->dataset = H5Dopen2(c->file, s->name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(c->dataset), type = H5Dget_type(c->dataset);
    hsize_t shape[H5S_MAX_RANK];
    const bool fits = H5Sget_simple_extent_dims(space, shape, NULL) == s->rank &&
                      memcmp(shape, s->shape, (size_t)s->rank * sizeof *shape) == 0 &&
                      H5Tget_class(type) == H5Tget_class(s->type) &&
                      H5Tget_size(type) == H5Tget_size(s->type) &&
                      H5Dget_storage_size(c->dataset) > 0;
    H5Tclose(type);
    H5Sclose(space);
    return fits;
}

/* Reads a hyperslab of the open dataset into `into`. If that is NULL, writes it from `from`. */
static herr_t transfer(const CheckpointFile *c, const Slab *s, void *into, const void *from) {
    const hid_t file = H5Dget_space(c->dataset), host = H5Screate_simple(s->rank, s->count, NULL);
    herr_t result = H5Sselect_hyperslab(file, H5S_SELECT_SET, s->start, NULL, s->count, NULL);
    if (result >= 0)
        result = into ? H5Dread(c->dataset, s->type, host, file, H5P_DEFAULT, into)
                      : H5Dwrite(c->dataset, s->type, host, file, H5P_DEFAULT, from);
    H5Sclose(host);
    H5Sclose(file);
    return result;
}

static bool write_slab(CheckpointFile *c, const Slab *s, const void *values) {
    errno = 0;
    if (c->error.status == WISP_OK && s->is_first)
        create_dataset(c, s);
    return c->error.status == WISP_OK &&
           checkpoint_check_write(c, transfer(c, s, NULL, values)) >= 0;
}

static bool read_slab(CheckpointFile *c, const Slab *s, void *values) {
    return c->error.status == WISP_OK &&
           (((!s->is_first || open_dataset(c, s)) && transfer(c, s, values, NULL) >= 0) ||
            checkpoint_damaged(c, s->name));
}

static bool write_piece(void *self, const ArchivePiece *piece, void *values) {
    const Slab s = slab_of(self, piece);
    return write_slab(self, &s, values);
}

static bool read_piece(void *self, const ArchivePiece *piece, void *values) {
    const Slab s = slab_of(self, piece);
    bool ok = read_slab(self, &s, values);
    for (hsize_t n = 0; ok && piece->type == ARCHIVE_COUNT && n < s.elements; n++)
        ok = ((const int64_t *)values)[n] >= 0 || checkpoint_damaged(self, s.name);
    return ok;
}

static bool exists(void *self, const char *name) {
    return H5Lexists(((const CheckpointFile *)self)->file, name, H5P_DEFAULT) > 0;
}

Archive checkpoint_archive(CheckpointFile *c, bool restores) {
    return (Archive){c, restores, restores ? read_piece : write_piece, exists};
}

/* Uses a fixed-length string, because HDF5 does not checksum variable-length ones. */
void checkpoint_write_text(CheckpointFile *c, const char *name, const char *text) {
    const Slab s = text_slab(name, strlen(text) + 1);
    write_slab(c, &s, text);
    H5Tclose(s.type);
}

char *checkpoint_read_text(CheckpointFile *c, const char *name) {
    const hid_t dataset = H5Dopen2(c->file, name, H5P_DEFAULT), type = H5Dget_type(dataset);
    const size_t bytes = H5Tis_variable_str(type) == 0 ? H5Tget_size(type) : 0;
    H5Tclose(type);
    H5Dclose(dataset);
    if (bytes == 0 || bytes > MAX_TEXT_BYTES) {
        checkpoint_damaged(c, name);
        return NULL;
    }
    char *text = error_calloc(&c->error, (int64_t)bytes + 1, 1);
    const Slab s = text_slab(name, bytes);
    const bool read = text && read_slab(c, &s, text);
    H5Tclose(s.type);
    if (read)
        return text;
    free(text);
    return NULL;
}

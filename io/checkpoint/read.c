/* Reads a checkpoint, after checking that this run may resume from it. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fields.h"
#include "io/bits.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/mesh_hashes.h"
#include "io/checkpoint/scene_compare.h"
#include "io/hdf5/file.h"

/* The start of a version 3 superblock, which begins a file in HDF5 1.10's format. */
typedef struct {
    unsigned char signature[8], version, other[19];
    unsigned char length[8]; /* of the whole file, little-endian */
} Superblock;

static bool is_cut_short(const Superblock *head, off_t size) {
    if (size < (off_t)sizeof *head)
        return true;
    return head->version == 3 && (uint64_t)size < bits_read(head->length, 8, false);
}

/* Detects unreadable, foreign and truncated files. HDF5 itself would only say that it cannot open
 * them. */
static bool check_superblock(CheckpointFile *c) {
    Superblock head;
    const int descriptor = open(c->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const ssize_t got = descriptor < 0 ? -1 : pread(descriptor, &head, sizeof head, 0);
    if (got < 0)
        checkpoint_refuse(c, "cannot read the checkpoint: %s", strerror(errno));
    else if (memcmp(&head, HDF5_MAGIC, got < 8 ? (size_t)got : 8) != 0)
        checkpoint_refuse(c, "this is not a checkpoint, nor any HDF5 file");
    else if (is_cut_short(&head, lseek(descriptor, 0, SEEK_END)))
        checkpoint_refuse(c, "this checkpoint is truncated");
    if (descriptor >= 0)
        close(descriptor);
    return c->error.status == WISP_OK;
}

static bool open_file(CheckpointFile *c) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    c->file = H5Fopen(c->path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return c->file >= 0 ||
           checkpoint_refuse(c, "HDF5 cannot open this file: it is truncated or damaged");
}

static bool read_attribute(const CheckpointFile *c, const char *name, hid_t type, void *value) {
    const hid_t attribute = H5Aopen(c->file, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool read =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return read;
}

static bool check_format(CheckpointFile *c, int *format) {
    if (H5Aexists(c->file, CHECKPOINT_FORMAT_ATTRIBUTE) == 0)
        return checkpoint_refuse(c, H5Aexists(c->file, "wisp_format") > 0
                                        ? "this is a frame file, not a checkpoint"
                                        : "this HDF5 file is not a checkpoint of wisp's");
    if (!read_attribute(c, CHECKPOINT_FORMAT_ATTRIBUTE, H5T_NATIVE_INT, format) || *format < 1)
        return checkpoint_damaged(c, "format number");
    return *format <= CHECKPOINT_FORMAT ||
           checkpoint_refuse(
               c,
               "this checkpoint has format %d, from a newer wisp; this one reads up to format %d",
               *format, CHECKPOINT_FORMAT);
}

static bool check_precision(CheckpointFile *c) {
    char stored[8] = "";
    const hid_t type = H5Tcopy(H5T_C_S1);
    const bool read =
        H5Tset_size(type, sizeof stored) >= 0 && read_attribute(c, "precision", type, stored);
    H5Tclose(type);
    const char *own = precision_name(c->precision),
               *other = precision_name(c->precision == WISP_F32 ? WISP_F64 : WISP_F32);
    if (read && strcmp(stored, other) == 0)
        return checkpoint_refuse(c,
                                 "this checkpoint is in %s and the run in %s; resume with "
                                 "--precision=%s",
                                 other, own, other);
    return (read && strcmp(stored, own) == 0) || checkpoint_damaged(c, "precision");
}

static bool check_scene(CheckpointFile *c, const CheckpointHeader *header, int format) {
    char *stored = checkpoint_read_text(c, "scene");
    const bool may =
        stored && scene_may_resume(stored, header->yaml, format == 1, c->path, &c->error);
    free(stored);
    return may && checkpoint_serialize_meshes(c, header->scene, true);
}

static bool read_steered(CheckpointFile *c, char **yaml) {
    return H5Lexists(c->file, "steered_scene", H5P_DEFAULT) <= 0 ||
           (*yaml = checkpoint_read_text(c, "steered_scene"));
}

bool checkpoint_read(const char *path, const CheckpointHeader *header,
                     CheckpointSerializer *serialize, void *state, WispError *error) {
    CheckpointFile c = {H5I_INVALID_HID, path, header->precision, .dataset = H5I_INVALID_HID};
    const Archive archive = checkpoint_archive(&c, true);
    int format = 0;
    char *steered = NULL;
    const H5ErrorHandler before = h5_enter();
    if (check_superblock(&c) && open_file(&c) && check_format(&c, &format) && check_precision(&c) &&
        check_scene(&c, header, format) && read_steered(&c, &steered))
        serialize(state, &archive, steered, &c.error);
    free(steered);
    checkpoint_close(&c);
    h5_leave(before);
    return error_pass(error, &c.error);
}

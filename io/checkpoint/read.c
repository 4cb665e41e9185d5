/* Whether a file is a checkpoint from which this run may go on. */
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

/* The start of an HDF5 file of 1.10's format. */
typedef struct {
    unsigned char signature[8], version, other[19];
    unsigned char length[8]; /* of the whole file, the lowest byte first */
} Superblock;

static bool is_cut_short(const Superblock *head, off_t size) {
    if (size < (off_t)sizeof *head)
        return true;
    return head->version == 3 && (uint64_t)size < bits_at(head->length, 8, false);
}

/* HDF5 says no more than that it cannot open a file. */
static bool check_head(CheckpointItems *c) {
    Superblock head;
    const int descriptor = open(c->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const ssize_t got = descriptor < 0 ? -1 : pread(descriptor, &head, sizeof head, 0);
    if (got < 0)
        items_refuse(c, "cannot read the checkpoint: %s", strerror(errno));
    else if (memcmp(&head, HDF5_MAGIC, got < 8 ? (size_t)got : 8) != 0)
        items_refuse(c, "this is not a checkpoint, nor any HDF5 file");
    else if (is_cut_short(&head, lseek(descriptor, 0, SEEK_END)))
        items_refuse(c, "this checkpoint is truncated");
    if (descriptor >= 0)
        close(descriptor);
    return c->error.status == WISP_OK;
}

static bool open_file(CheckpointItems *c) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    c->file = H5Fopen(c->path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return c->file >= 0 ||
           items_refuse(c, "HDF5 cannot open this file: it is truncated or damaged");
}

static bool read_attribute(const CheckpointItems *c, const char *name, hid_t type, void *value) {
    const hid_t attribute = H5Aopen(c->file, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool read =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return read;
}

static bool check_format(CheckpointItems *c) {
    int format = 0;
    if (H5Aexists(c->file, CHECKPOINT_MARK) == 0)
        return items_refuse(c, H5Aexists(c->file, "wisp_format") > 0
                                   ? "this is a frame file, not a checkpoint"
                                   : "this HDF5 file is not a checkpoint of wisp's");
    if (!read_attribute(c, CHECKPOINT_MARK, H5T_NATIVE_INT, &format) || format < 1)
        return items_damaged(c, "format number");
    return format <= CHECKPOINT_FORMAT ||
           items_refuse(
               c,
               "this checkpoint has format %d, from a newer wisp; this one reads up to format %d",
               format, CHECKPOINT_FORMAT);
}

static bool check_precision(CheckpointItems *c) {
    char stored[8] = "";
    const hid_t type = H5Tcopy(H5T_C_S1);
    const bool read =
        H5Tset_size(type, sizeof stored) >= 0 && read_attribute(c, "precision", type, stored);
    H5Tclose(type);
    const char *own = precision_name(c->precision),
               *other = precision_name(c->precision == WISP_F32 ? WISP_F64 : WISP_F32);
    if (read && strcmp(stored, other) == 0)
        return items_refuse(c,
                            "this checkpoint is in %s and the run in %s; resume with "
                            "--precision=%s",
                            other, own, other);
    return (read && strcmp(stored, own) == 0) || items_damaged(c, "precision");
}

static bool check_scene(CheckpointItems *c, const CheckpointHeader *header) {
    char *stored = items_read_text(c, "scene");
    const bool may = stored && scene_may_resume(stored, header->yaml, c->path, &c->error);
    free(stored);
    return may && checkpoint_visit_meshes(c, header->scene, true);
}

bool checkpoint_read(const char *path, const CheckpointHeader *header, CheckpointVisitor *visit,
                     void *state, WispError *error) {
    CheckpointItems c = {H5I_INVALID_HID, path, header->precision, .item = H5I_INVALID_HID};
    const Archive archive = items_archive(&c, true);
    h5_prepare();
    const H5Reporter before = h5_enter();
    if (check_head(&c) && open_file(&c) && check_format(&c) && check_precision(&c) &&
        check_scene(&c, header))
        visit(state, &archive, &c.error);
    items_close(&c);
    h5_leave(before);
    return error_pass(error, &c.error);
}

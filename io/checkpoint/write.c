#include <string.h>

#include "base/atomic_file.h"
#include "base/fields.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/mesh_hashes.h"

/* The format of HDF5 1.10 has checksums on all of its own structures. With no cache for chunks,
 * a write that fails does so in its own call. */
static hid_t create_file(CheckpointItems *c, const char *draft) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    items_written(c, H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    items_written(c, H5Pset_cache(access, 0, 0, 0, 0));
    items_written(c, H5Pset_file_locking(access, false, true));
    const hid_t file = items_written(c, H5Fcreate(draft, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    H5Pclose(access);
    return file;
}

static void write_attribute(CheckpointItems *c, const char *name, hid_t type, const void *value) {
    const hid_t space = H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(c->file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    items_written(c, H5Awrite(attribute, type, value));
    H5Aclose(attribute);
    H5Sclose(space);
}

static void write_word(CheckpointItems *c, const char *name, const char *word) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    items_written(c, H5Tset_size(type, strlen(word) + 1));
    write_attribute(c, name, type, word);
    H5Tclose(type);
}

static void write_draft(CheckpointItems *c, const char *draft, const CheckpointHeader *header,
                        CheckpointVisitor *visit, void *state) {
    h5_prepare();
    const H5Reporter before = h5_enter();
    const Archive archive = items_archive(c, false);
    c->file = create_file(c, draft);
    write_attribute(c, CHECKPOINT_MARK, H5T_NATIVE_INT, &(int){CHECKPOINT_FORMAT});
    write_word(c, "wisp_version", header->version);
    write_word(c, "engine", header->engine);
    write_word(c, "precision", precision_name(header->precision));
    items_write_text(c, "scene", header->yaml);
    if (checkpoint_visit_meshes(c, header->scene, false) && c->error.status == WISP_OK)
        visit(state, &archive, &c->error);
    items_written(c, items_close(c) ? 0 : -1);
    h5_leave(before);
}

bool checkpoint_write(const char *path, const CheckpointHeader *header, CheckpointVisitor *visit,
                      void *state, WispError *error) {
    CheckpointItems c = {.path = path, .precision = header->precision, .item = H5I_INVALID_HID};
    Replacement file;
    if (!replacement_begin(&file, path, true, error))
        return false;
    write_draft(&c, file.draft, header, visit, state);
    if (error_pass(error, &c.error))
        return replacement_commit(&file, error);
    replacement_abandon(&file);
    return false;
}

/* Writes a checkpoint. */
#include <string.h>

#include "base/atomic_file.h"
#include "base/fields.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/mesh_hashes.h"

/* HDF5 1.10's format checksums all of its metadata. The chunk cache is off, so that a failed write
 * is reported by the call that made it. */
static hid_t create_file(CheckpointFile *c, const char *temp_path) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    checkpoint_check_write(c, H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    checkpoint_check_write(c, H5Pset_cache(access, 0, 0, 0, 0));
    checkpoint_check_write(c, H5Pset_file_locking(access, false, true));
    const hid_t file =
        checkpoint_check_write(c, H5Fcreate(temp_path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    H5Pclose(access);
    return file;
}

static void write_attribute(CheckpointFile *c, const char *name, hid_t type, const void *value) {
    const hid_t space = H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(c->file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    checkpoint_check_write(c, H5Awrite(attribute, type, value));
    H5Aclose(attribute);
    H5Sclose(space);
}

static void write_text_attribute(CheckpointFile *c, const char *name, const char *word) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    checkpoint_check_write(c, H5Tset_size(type, strlen(word) + 1));
    write_attribute(c, name, type, word);
    H5Tclose(type);
}

static void write_temp_file(CheckpointFile *c, const char *temp_path,
                            const CheckpointHeader *header, CheckpointSerializer *serialize,
                            void *state) {
    const H5ErrorHandler before = h5_enter();
    const Archive archive = checkpoint_archive(c, false);
    c->file = create_file(c, temp_path);
    write_attribute(c, CHECKPOINT_FORMAT_ATTRIBUTE, H5T_NATIVE_INT, &(int){CHECKPOINT_FORMAT});
    write_text_attribute(c, "wisp_version", header->version);
    write_text_attribute(c, "engine", header->engine);
    write_text_attribute(c, "precision", precision_name(header->precision));
    checkpoint_write_text(c, "scene", header->yaml);
    if (header->steered)
        checkpoint_write_text(c, "steered_scene", header->steered);
    if (checkpoint_serialize_meshes(c, header->scene, false) && c->error.status == WISP_OK)
        serialize(state, &archive, header->steered, &c->error);
    checkpoint_check_write(c, checkpoint_close(c) ? 0 : -1);
    h5_leave(before);
}

bool checkpoint_write(const char *path, const CheckpointHeader *header,
                      CheckpointSerializer *serialize, void *state, WispError *error) {
    CheckpointFile c = {.path = path, .precision = header->precision, .dataset = H5I_INVALID_HID};
    AtomicFile file;
    if (!atomic_file_begin(&file, path, true, error))
        return false;
    write_temp_file(&c, file.temp_path, header, serialize, state);
    if (error_pass(error, &c.error))
        return atomic_file_commit(&file, error);
    atomic_file_abandon(&file);
    return false;
}

/* The names of an export's files, and which existing files it may replace. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "app/api/export.h"
#include "base/temp_file.h"
#include "io/frames/reader.h"
#include "io/frames/xdmf.h"

/* Replaces .h5, .hdf5 or .vtkhdf by another extension, or else appends that. */
static Path with_extension(const char *path, const char *ending) {
    const size_t stem =
        frames_has_extension(path) ? (size_t)(strrchr(path, '.') - path) : strlen(path);
    Path name;
    text_format(name.text, sizeof name.text, "%.*s%s", (int)stem, path, ending);
    return name;
}

void export_name_files(WispExport *file, const char *path) {
    text_format(file->published.frames.text, sizeof file->published.frames.text, "%s", path);
    file->published.checkpoint = with_extension(path, ".checkpoint.h5");
    file->xdmf = with_extension(path, ".xdmf");
    file->staged = (RunPaths){path_staged(path), path_staged(file->published.checkpoint.text)};
}

const RunPaths *export_paths(const WispExport *file) {
    return file->is_staged ? &file->staged : &file->published;
}

static bool starts_from_its_output(const WispExport *file) {
    const char *start = file->header.scene->initial.file;
    return start && paths_are_same_file(start, file->published.frames.text);
}

/* A run may replace the frame file that it starts from. */
static bool check_not_an_input(const WispExport *file, WispError *error) {
    const char *const paths[] = {file->published.frames.text, file->published.checkpoint.text,
                                 file->xdmf.text, file->staged.frames.text,
                                 file->staged.checkpoint.text};
    for (int n = starts_from_its_output(file); n < COUNT_OF(paths); n++)
        if (!output_check_not_input(paths[n], file->scene->info.inputs, error))
            return false;
    return true;
}

/* a.h5 and a.vtkhdf would share their checkpoint and XDMF file. Those belong to the frame file that
 * the XDMF file names. */
static bool check_side_files_unshared(const WispExport *file, WispError *error) {
    static const char *const endings[] = {"", ".h5", ".hdf5", ".vtkhdf", ".H5", ".HDF5", ".VTKHDF"};
    const char *path = file->published.frames.text;
    if ((!path_exists(file->published.checkpoint.text) && !path_exists(file->xdmf.text)) ||
        xdmf_inspect(file->xdmf.text, path) == XDMF_OF_THIS_FILE)
        return true;
    for (int n = 0; n < COUNT_OF(endings); n++) {
        const Path other = with_extension(path, endings[n]);
        if (!paths_are_same_file(other.text, path) && frame_file_is_hdf5(other.text))
            return error_set(error, WISP_BAD_INPUT,
                             "%s: its sidecars %s and %s are those of %s; choose another name",
                             path, path_basename(file->published.checkpoint.text),
                             path_basename(file->xdmf.text), other.text);
    }
    return true;
}

bool export_may_start(const WispExport *file, bool overwrite, WispError *error) {
    const char *path = file->published.frames.text;
    if (!check_not_an_input(file, error) || !output_check_overwrite(path, true, error))
        return false;
    if (!overwrite && frame_file_is_hdf5(path))
        return error_set(error, WISP_BAD_INPUT,
                         "%s: this file exists; --overwrite replaces it, and --resume goes on with "
                         "it",
                         path);
    return output_check_overwrite(path, overwrite, error) &&
           check_side_files_unshared(file, error) &&
           output_check_overwrite(file->published.checkpoint.text, overwrite, error) &&
           output_check_overwrite(file->xdmf.text, overwrite, error) &&
           output_check_overwrite(file->staged.frames.text, overwrite, error);
}

bool export_may_resume(const WispExport *file, WispError *error) {
    return check_not_an_input(file, error) && check_side_files_unshared(file, error) &&
           (file->is_staged ||
            xdmf_inspect(file->xdmf.text, file->published.frames.text) != XDMF_FOREIGN ||
            error_set(error, WISP_BAD_INPUT, "%s: this file is not this run's; move it away",
                      file->xdmf.text));
}

/* A run that replaces its own input must reach the last frame first: with the input gone, it could
 * not be resumed. */
bool export_stage(WispExport *file, WispError *error) {
    file->is_staged = true;
    file->must_be_complete = file->was_resumed || starts_from_its_output(file);
    return access(file->published.frames.text, F_OK) != 0 ||
           (file->old_file_lock = output_open_locked(file->published.frames.text, error)) >= 0;
}

static bool remove_file(const char *path, WispError *error) {
    return unlink(path) == 0 || errno == ENOENT ||
           error_set(error, WISP_BAD_INPUT, "%s: cannot replace it: %s", path, strerror(errno));
}

/* The old checkpoint is removed first, so that it never lies beside another run's frames. */
bool export_clear_names(const WispExport *file, WispError *error) {
    temp_files_remove_stale(file->published.frames.text);
    return remove_file(file->staged.checkpoint.text, error) &&
           (file->is_staged || (remove_file(file->published.checkpoint.text, error) &&
                                remove_file(file->staged.frames.text, error)));
}

static bool move_file(const Path *from, const Path *to, WispError *error) {
    return output_rename(from->text, path_resolved(to->text).text, true) ||
           error_set(error, WISP_FAILED, "%s: cannot replace it by %s: %s", to->text, from->text,
                     strerror(errno));
}

/* The frame file moves last. After a kill before that, a resumed run finds it still staged. */
bool export_unstage(WispExport *file, WispError *error) {
    const RunPaths *from = &file->staged, *to = &file->published;
    if (!(file->has_checkpoint ? move_file(&from->checkpoint, &to->checkpoint, error)
                               : remove_file(to->checkpoint.text, error)) ||
        !remove_file(file->xdmf.text, error) || !move_file(&from->frames, &to->frames, error))
        return false;
    file->is_staged = false;
    output_close(file->old_file_lock);
    file->old_file_lock = -1;
    return true;
}

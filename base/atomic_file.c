#include "base/atomic_file.h"

#include <errno.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/temp_file.h"

bool atomic_file_fail(const AtomicFile *file, WispError *error) {
    return error_set(error, WISP_FAILED, "%s: cannot write: %s", file->name,
                     errno ? strerror(errno) : "the format's library refused");
}

static bool cannot_create(const AtomicFile *file, WispError *error) {
    const bool is_disk = errno == ENOSPC || errno == EDQUOT || errno == EIO;
    return error_set(error, is_disk ? WISP_FAILED : WISP_BAD_INPUT, "%s: cannot create it: %s",
                     file->name, strerror(errno));
}

bool atomic_file_begin(AtomicFile *file, const char *name, bool overwrite, WispError *error) {
    *file = (AtomicFile){.name = name, .target_descriptor = -1, .descriptor = -1};
    memcpy(file->target, path_resolved(name).text, sizeof file->target);
    if (!output_check_overwrite(name, overwrite, error))
        return false;
    struct stat status;
    const bool exists = stat(name, &status) == 0;
    if (!exists && (errno != ENOENT || !*path_basename(name)))
        return cannot_create(file, error);
    if (exists && (file->target_descriptor = output_open_locked(name, error)) < 0)
        return false;
    Path temp;
    if ((file->descriptor = temp_file_create(file->target, &temp)) < 0) {
        cannot_create(file, error);
        output_close(file->target_descriptor);
        return false;
    }
    memcpy(file->temp_path, temp.text, sizeof file->temp_path);
    if (exists) /* unchecked, because some file systems have no modes */
        fchmod(file->descriptor, status.st_mode & ACCESSPERMS);
    return true;
}

bool atomic_file_copy_target(const AtomicFile *file, WispError *error) {
    ssize_t copied;
    do
        copied = sendfile(file->descriptor, file->target_descriptor, NULL, 1 << 30);
    while (copied > 0);
    return copied == 0 || atomic_file_fail(file, error);
}

bool atomic_file_commit_open(AtomicFile *file, WispError *error) {
    if (fsync(file->descriptor) == 0 &&
        output_rename(file->temp_path, file->target, file->target_descriptor >= 0)) {
        output_close(file->target_descriptor);
        return true;
    }
    if (errno == EEXIST)
        error_set(error, WISP_BAD_INPUT, "%s: another run is writing this file", file->name);
    return atomic_file_fail(file, error);
}

bool atomic_file_commit(AtomicFile *file, WispError *error) {
    const bool committed = atomic_file_commit_open(file, error);
    if (committed)
        output_close(file->descriptor);
    else
        atomic_file_abandon(file);
    return committed;
}

void atomic_file_abandon(AtomicFile *file) {
    unlink(file->temp_path);
    output_close(file->descriptor);
    output_close(file->target_descriptor);
}

bool atomic_file_can_write(const char *name, bool overwrite, WispError *error) {
    AtomicFile file;
    if (!atomic_file_begin(&file, name, overwrite, error))
        return false;
    atomic_file_abandon(&file);
    return true;
}

static bool fill(const AtomicFile *file, AtomicFileWriter *content, const void *data,
                 WispError *error) {
    errno = 0;
    FILE *out = fopen(file->temp_path, "wbe");
    if (!out)
        return atomic_file_fail(file, error);
    const bool written =
        (content(out, data) && fflush(out) == 0 && !ferror(out)) || atomic_file_fail(file, error);
    return (fclose(out) == 0 || atomic_file_fail(file, error)) && written;
}

bool atomic_file_write(const char *name, bool overwrite, AtomicFileWriter *content,
                       const void *data, WispError *error) {
    AtomicFile file;
    if (!atomic_file_begin(&file, name, overwrite, error))
        return false;
    if (fill(&file, content, data, error))
        return atomic_file_commit(&file, error);
    atomic_file_abandon(&file);
    return false;
}

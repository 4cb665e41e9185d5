#include "base/atomic_file.h"

#include <errno.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/temp_file.h"

bool replacement_fail(const Replacement *file, WispError *error) {
    return error_set(error, WISP_FAILED, "%s: cannot write: %s", file->name,
                     errno ? strerror(errno) : "the format's library refused");
}

static bool cannot_create(const Replacement *file, WispError *error) {
    const bool is_disk = errno == ENOSPC || errno == EDQUOT || errno == EIO;
    return error_set(error, is_disk ? WISP_FAILED : WISP_BAD_INPUT, "%s: cannot create it: %s",
                     file->name, strerror(errno));
}

bool replacement_begin(Replacement *file, const char *name, bool overwrite, WispError *error) {
    *file = (Replacement){.name = name, .claim = -1, .descriptor = -1};
    memcpy(file->target, path_resolved(name).text, sizeof file->target);
    if (!output_is_free(name, overwrite, error))
        return false;
    struct stat status;
    const bool exists = stat(name, &status) == 0;
    if (!exists && (errno != ENOENT || !*path_without_folder(name)))
        return cannot_create(file, error);
    if (exists && (file->claim = output_claim(name, error)) < 0)
        return false;
    Path temp;
    if ((file->descriptor = draft_create(file->target, &temp)) < 0) {
        cannot_create(file, error);
        output_release(file->claim);
        return false;
    }
    memcpy(file->draft, temp.text, sizeof file->draft);
    if (exists) /* unchecked, because some file systems have no modes */
        fchmod(file->descriptor, status.st_mode & ACCESSPERMS);
    return true;
}

bool replacement_copy(const Replacement *file, WispError *error) {
    ssize_t copied;
    do
        copied = sendfile(file->descriptor, file->claim, NULL, 1 << 30);
    while (copied > 0);
    return copied == 0 || replacement_fail(file, error);
}

bool replacement_commit_open(Replacement *file, WispError *error) {
    if (fsync(file->descriptor) == 0 &&
        output_rename(file->draft, file->target, file->claim >= 0)) {
        output_release(file->claim);
        return true;
    }
    if (errno == EEXIST)
        error_set(error, WISP_BAD_INPUT, "%s: another run is writing this file", file->name);
    return replacement_fail(file, error);
}

bool replacement_commit(Replacement *file, WispError *error) {
    const bool committed = replacement_commit_open(file, error);
    if (committed)
        output_release(file->descriptor);
    else
        replacement_abandon(file);
    return committed;
}

void replacement_abandon(Replacement *file) {
    unlink(file->draft);
    output_release(file->descriptor);
    output_release(file->claim);
}

bool replacement_is_possible(const char *name, bool overwrite, WispError *error) {
    Replacement file;
    if (!replacement_begin(&file, name, overwrite, error))
        return false;
    replacement_abandon(&file);
    return true;
}

static bool fill(const Replacement *file, AtomicFileWriter *content, const void *data,
                 WispError *error) {
    errno = 0;
    FILE *out = fopen(file->draft, "wbe");
    if (!out)
        return replacement_fail(file, error);
    const bool written =
        (content(out, data) && fflush(out) == 0 && !ferror(out)) || replacement_fail(file, error);
    return (fclose(out) == 0 || replacement_fail(file, error)) && written;
}

bool replacement_write(const char *name, bool overwrite, AtomicFileWriter *content,
                       const void *data, WispError *error) {
    Replacement file;
    if (!replacement_begin(&file, name, overwrite, error))
        return false;
    if (fill(&file, content, data, error))
        return replacement_commit(&file, error);
    replacement_abandon(&file);
    return false;
}

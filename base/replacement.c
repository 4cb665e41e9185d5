#include "base/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/text.h"

bool replacement_fail(const Replacement *file, WispError *error) {
    return error_set(error, WISP_FAILED, "%s: cannot write: %s", file->name,
                     errno ? strerror(errno) : "the format's library refused");
}

static bool open_draft(Replacement *file) {
    struct stat status;
    if (!realpath(file->name, file->target) || fstat(file->claim, &status) != 0)
        return false;
    const int folder = (int)(strrchr(file->target, '/') - file->target);
    text_format(file->draft, sizeof file->draft, "%.*s/.wisp-XXXXXX", folder, file->target);
    file->descriptor = mkostemp(file->draft, O_CLOEXEC);
    if (file->descriptor >= 0) /* unchecked, because some file systems have no modes */
        fchmod(file->descriptor, status.st_mode & ACCESSPERMS);
    return file->descriptor >= 0;
}

bool replacement_begin(Replacement *file, const char *name, bool overwrite, WispError *error) {
    *file = (Replacement){.name = name, .descriptor = -1, .is_new = access(name, F_OK) != 0};
    file->claim = output_claim(name, overwrite, error);
    if (file->claim < 0)
        return false;
    if (open_draft(file))
        return true;
    replacement_fail(file, error);
    replacement_abandon(file);
    return false;
}

bool replacement_copy(const Replacement *file, WispError *error) {
    ssize_t copied;
    do
        copied = sendfile(file->descriptor, file->claim, NULL, 1 << 30);
    while (copied > 0);
    return copied == 0 || replacement_fail(file, error);
}

bool replacement_commit(Replacement *file, WispError *error) {
    if (fsync(file->descriptor) != 0 || rename(file->draft, file->target) != 0) {
        replacement_fail(file, error);
        replacement_abandon(file);
        return false;
    }
    close(file->descriptor);
    close(file->claim);
    return true;
}

bool replacement_begin_growing(Replacement *file, const char *name, bool overwrite,
                               WispError *error) {
    if (!replacement_begin(file, name, overwrite, error))
        return false;
    output_lock(file->descriptor);
    file->is_vacant = file->is_new && unlink(file->target) == 0;
    return true;
}

/* Some file systems cannot rename without replacing. */
static bool rename_draft(const Replacement *file) {
    if (file->is_vacant &&
        renameat2(AT_FDCWD, file->draft, AT_FDCWD, file->target, RENAME_NOREPLACE) == 0)
        return true;
    return !(file->is_vacant && errno == EEXIST) && rename(file->draft, file->target) == 0;
}

bool replacement_commit_growing(Replacement *file, WispError *error) {
    if (fsync(file->descriptor) == 0 && rename_draft(file)) {
        close(file->claim);
        return true;
    }
    if (errno == EEXIST)
        error_set(error, WISP_BAD_INPUT, "%s: another run is writing this file", file->name);
    return replacement_fail(file, error);
}

void replacement_abandon(Replacement *file) {
    if (file->descriptor >= 0) {
        unlink(file->draft);
        close(file->descriptor);
    }
    if (file->is_new && !file->is_vacant)
        unlink(file->target);
    close(file->claim);
}

bool replacement_is_possible(const char *name, bool overwrite, WispError *error) {
    Replacement file;
    if (!replacement_begin(&file, name, overwrite, error))
        return false;
    replacement_abandon(&file);
    return true;
}

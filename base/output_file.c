#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/platform.h"
#include "base/text.h"

enum { MAX_LINKS = 40 }; /* the most symbolic links that Linux follows */

bool path_exists(const char *path) {
    return lstat(path, &(struct stat){0}) == 0;
}

bool paths_are_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *path_basename(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static Path beside(const char *path, const char *name) {
    Path joined;
    const int folder = name[0] == '/' ? 0 : (int)(path_basename(path) - path);
    text_format(joined.text, sizeof joined.text, "%.*s%s", folder, path, name);
    return joined;
}

Path path_dirname(const char *path) {
    return beside(path, ".");
}

Path path_resolved(const char *path) {
    Path resolved;
    text_format(resolved.text, sizeof resolved.text, "%s", path);
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX] = "";
        if (readlink(resolved.text, link, sizeof link - 1) < 0)
            break;
        resolved = beside(resolved.text, link);
    }
    return resolved;
}

Path path_staged(const char *path) {
    Path staged = path_resolved(path);
    text_append(staged.text, sizeof staged.text, STAGED_SUFFIX);
    return staged;
}

bool output_check_not_input(const char *path, const char *const *inputs, WispError *error) {
    for (; inputs && *inputs; inputs++)
        if (paths_are_same_file(path, *inputs))
            return error_set(error, WISP_BAD_INPUT,
                             "%s: this is the input %s, which no output may replace; choose "
                             "another name",
                             path, *inputs);
    return true;
}

bool output_check_overwrite(const char *path, bool overwrite, WispError *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(error, WISP_BAD_INPUT,
                         "%s: this is not a plain file, so the output cannot go there", path);
    return overwrite || !path_exists(path) ||
           error_set(error, WISP_BAD_INPUT, "%s: this file exists; --overwrite replaces it", path);
}

/* Uses an fcntl lock, because HDF5 readers call flock and an flock here would block them. It
 * succeeds on a file system that does not support locks. */
bool output_lock(int descriptor) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(descriptor, F_OFD_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES);
}

int output_close(int descriptor) {
    if (descriptor < 0)
        return 0;
    fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK, .l_whence = SEEK_SET});
    return close(descriptor);
}

int output_open_locked(const char *path, WispError *error) {
    if (!output_check_overwrite(path, true, error))
        return -1;
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(error, WISP_BAD_INPUT, "%s: cannot write to it: %s", path, strerror(errno));
        return -1;
    }
    /* A link count of 0 means that another run has just renamed its own file over this one. */
    struct stat status;
    if (output_lock(descriptor) && fstat(descriptor, &status) == 0 && status.st_nlink > 0)
        return descriptor;
    close(descriptor);
    error_set(error, WISP_BAD_INPUT, "%s: another run is writing this file", path);
    return -1;
}

/* It is no failure if the folder is unreadable, or if the file system cannot sync folders. */
static bool sync_folder_of(const char *path) {
    const int folder = open(path_dirname(path).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno == EACCES;
    const bool synced = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
    return synced;
}

bool output_rename(const char *from, const char *to, bool replaces) {
    if (platform_rename(from, to, replaces))
        return sync_folder_of(to);
    return errno == EINVAL && rename(from, to) == 0 && sync_folder_of(to);
}

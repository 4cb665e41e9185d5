#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A record lock, because HDF5's readers take an flock and would be shut out by one. A file system
 * that has no locks is let through. */
bool output_lock(int descriptor) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(descriptor, F_OFD_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES);
}

static int refuse(const char *path, const char *cause, WispError *error) {
    error_set(error, WISP_BAD_INPUT, "%s: %s", path, cause);
    return -1;
}

int output_claim(const char *path, bool overwrite, WispError *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return refuse(path, "this is not a plain file, so the output cannot go there", error);
    const int descriptor =
        open(path, O_RDWR | O_CREAT | O_CLOEXEC | (overwrite ? 0 : O_EXCL), 0666);
    if (descriptor < 0 && errno == EEXIST)
        return refuse(path, "this file exists; --overwrite replaces it", error);
    if (descriptor < 0) {
        const bool full = errno == ENOSPC || errno == EDQUOT || errno == EIO;
        error_set(error, full ? WISP_FAILED : WISP_BAD_INPUT, "%s: cannot create it: %s", path,
                  strerror(errno));
        return -1;
    }
    /* With no link left, another run has just put its own file in this one's place. */
    if (output_lock(descriptor) && fstat(descriptor, &status) == 0 && status.st_nlink > 0)
        return descriptor;
    close(descriptor);
    return refuse(path, "another run is writing this file", error);
}

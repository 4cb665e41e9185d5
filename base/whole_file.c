#include "base/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

enum { DRAFT_BYTES = PATH_MAX + 64 };

/* A hidden file in the same folder. mkstemp would not give it the mode that the umask asks for. */
static FILE *open_draft(const char *path, char draft[DRAFT_BYTES]) {
    const char *slash = strrchr(path, '/');
    const int folder = slash ? (int)(slash + 1 - path) : 0;
    for (int attempt = 0;; attempt++) {
        text_format(draft, DRAFT_BYTES, "%.*s.wisp-%d-%d", folder, path, (int)getpid(), attempt);
        FILE *out = fopen(draft, "wbxe");
        if (out || errno != EEXIST)
            return out;
    }
}

/* Closes the stream. Returns the cause of a failure, or 0. */
static int fill(FILE *out, bool sync, WholeFileContent *content, const void *data) {
    errno = 0;
    const bool whole = content(out, data) && fflush(out) == 0 && !ferror(out) &&
                       (!sync || fsync(fileno(out)) == 0);
    const int cause = whole ? 0 : errno ? errno : EIO;
    return fclose(out) == 0 || cause ? cause : errno;
}

/* Returns the cause of a failure, or 0. Some file systems know only the plain rename. */
static int put_in_place(const char *draft, const char *path, bool overwrite) {
    if (!overwrite) {
        if (renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
            return 0;
        if (lstat(path, &(struct stat){0}) == 0)
            return EEXIST;
    }
    return rename(draft, path) == 0 ? 0 : errno;
}

static bool fail(const char *path, int cause, WispError *error) {
    if (cause == EEXIST)
        return error_set(error, WISP_BAD_INPUT, "%s: this file exists; --overwrite replaces it",
                         path);
    return error_set(error, WISP_FAILED, "%s: cannot write: %s", path, strerror(cause));
}

bool whole_file_write(const char *path, WholeFileOptions options, WholeFileContent *content,
                      const void *data, WispError *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(error, WISP_BAD_INPUT,
                         "%s: this is not a plain file, so the output cannot go there", path);
    char followed[PATH_MAX], draft[DRAFT_BYTES];
    const char *target = realpath(path, followed) ? followed : path;
    FILE *out = open_draft(target, draft);
    if (!out)
        return fail(path, errno, error);
    int cause = fill(out, options.sync, content, data);
    if (!cause)
        cause = put_in_place(draft, target, options.overwrite);
    if (cause)
        unlink(draft);
    return !cause || fail(path, cause, error);
}

#include "base/memory_library.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/platform.h"
#include "base/text.h"

/* The loader takes a library with the same name as an earlier one to be that one, and a closed
 * descriptor's number is soon reused. So the name also spells out the file's inode, in separators.
 * It has the process's number, since a debugger would read "self" as its own. */
static bool name_uniquely(char path[PATH_MAX], int file) {
    struct stat status;
    if (fstat(file, &status) != 0 || !realpath("/proc/self/fd", path))
        return false;
    for (ino_t bits = status.st_ino; bits; bits >>= 1)
        text_append(path, PATH_MAX, bits & 1 ? "/." : "//");
    text_append(path, PATH_MAX, "/%d", file);
    return true;
}

void *memory_library_open(const void *image, size_t bytes, WispError *error) {
    char path[PATH_MAX];
    void *library = NULL;
    const int file = platform_anonymous_file("wisp");
    if (file < 0 || write(file, image, bytes) != (ssize_t)bytes || !name_uniquely(path, file))
        error_set(error, WISP_UNAVAILABLE, "compiled code cannot be loaded through /proc: %s",
                  strerror(errno));
    else if (!(library = dlopen(path, RTLD_NOW | RTLD_LOCAL)))
        error_set(error, WISP_UNAVAILABLE, "compiled code does not load: %s", dlerror());
    if (file >= 0)
        close(file);
    return library;
}

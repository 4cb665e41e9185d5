#include "engine/cpu/system_compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/platform.h"
#include "base/text.h"
#include "engine/runtime/compiler.h"

/* The build's own, and errors for what C++ and OpenCL C would refuse. */
#define FLAGS                                                                                     \
    "-std=gnu11", "-O3", "-fno-trapping-math", "-fno-math-errno", "-fPIC", "-shared", "-pipe",    \
        "-Werror=implicit-function-declaration", "-Werror=return-type", "-Werror=int-conversion", \
        "-Werror=incompatible-pointer-types", "-Wl,--no-undefined"

static const char *compiler_name(void) {
    const char *name = secure_getenv("WISP_CC");
    return name && *name ? name : "cc";
}

CacheKey system_compiler_key(CacheKey key) {
    const char *const words[] = {compiler_name(), FLAGS};
    return key ^ cache_key(words, COUNT_OF(words));
}

/* Returns the file's bytes with a null after them, or NULL. */
static unsigned char *read_whole(int file, size_t *bytes) {
    struct stat status;
    *bytes = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    unsigned char *content = *bytes > 0 ? calloc(*bytes + 1, 1) : NULL;
    if (content && pread(file, content, *bytes, 0) == (ssize_t)*bytes)
        return content;
    free(content);
    return NULL;
}

static bool write_source(int file, const char *const *texts, int count) {
    for (int n = 0; n < count; n++)
        if (write(file, texts[n], strlen(texts[n])) != (ssize_t)strlen(texts[n]))
            return false;
    return lseek(file, 0, SEEK_SET) == 0;
}

/* Returns errno, or 0 once the compiler has ended. A program that ignores SIGCHLD gets no status,
 * and learns of a failure from the missing output. */
static int run(int source, int log, const char *output, int *status) {
    const char *const argv[] = {compiler_name(), FLAGS, "-xc", "-", "-o", output, "-lm", NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t options;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, source, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    posix_spawnattr_init(&options);
    posix_spawnattr_setflags(&options, POSIX_SPAWN_SETPGROUP); /* out of Ctrl-C's reach */
    pid_t child;
    const int cause = posix_spawnp(&child, argv[0], &files, &options, (char *const *)argv, environ);
    posix_spawnattr_destroy(&options);
    posix_spawn_file_actions_destroy(&files);
    while (!cause && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return cause;
}

static unsigned char *compile_into(const char *output, int source, int log, size_t *bytes,
                                   WispError *error) {
    int status = 0;
    const int cause = run(source, log, output, &status);
    if (cause) {
        error_set(error, WISP_UNAVAILABLE,
                  "kernels for the CPU need a C compiler, and '%s' does not start: %s; install one "
                  "(apt install gcc), or name it in WISP_CC",
                  compiler_name(), strerror(cause));
        return NULL;
    }
    const int file = status == 0 ? open(output, O_RDONLY | O_CLOEXEC) : -1;
    unsigned char *image = file >= 0 ? read_whole(file, bytes) : NULL;
    if (file >= 0)
        close(file);
    unsigned char *said = image ? NULL : read_whole(log, &(size_t){0});
    if (said)
        program_report(error, (const char *)said);
    else if (!image)
        error_set(error, WISP_UNAVAILABLE,
                  "the C compiler '%s' made no library, and gave no reason", compiler_name());
    free(said);
    return image;
}

unsigned char *system_compiler_run(const char *const *texts, int count, size_t *bytes,
                                   WispError *error) {
    const char *parent = secure_getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char folder[PATH_MAX], output[PATH_MAX + 16];
    text_format(folder, sizeof folder, "%s/wisp-XXXXXX", parent);
    const int source = platform_anonymous_file("source"), log = platform_anonymous_file("log");
    unsigned char *image = NULL;
    if (source >= 0 && log >= 0 && write_source(source, texts, count) && mkdtemp(folder)) {
        text_format(output, sizeof output, "%s/kernel.so", folder);
        image = compile_into(output, source, log, bytes, error);
        unlink(output);
        rmdir(folder);
    } else {
        error_set(error, WISP_UNAVAILABLE, "%s: the C compiler cannot work there: %s; set TMPDIR",
                  parent, strerror(errno));
    }
    for (int n = 0; n < 2; n++)
        if ((n ? log : source) >= 0)
            close(n ? log : source);
    return image;
}

#include "render/export/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/platform.h"
#include "base/text.h"

/* Spawns ffmpeg in its own process group, which a terminal's Ctrl-C does not reach. Returns errno,
 * or 0. */
static int spawn(Ffmpeg *f, const char *const *argv, int input) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t options;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, f->log_file, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, f->log_file, STDERR_FILENO);
    posix_spawnattr_init(&options);
    posix_spawnattr_setflags(&options, POSIX_SPAWN_SETPGROUP);
    const int cause =
        posix_spawnp(&f->process, argv[0], &files, &options, (char *const *)argv, environ);
    posix_spawnattr_destroy(&options);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

bool ffmpeg_start(Ffmpeg *f, const char *name, const char *const *argv, WispError *error) {
    int ends[2] = {-1, -1};
    /* The log is a memory file: a second pipe could fill up and deadlock with the first. */
    *f = (Ffmpeg){.name = name, .log_file = platform_anonymous_file("ffmpeg")};
    const int cause =
        f->log_file < 0 || pipe2(ends, O_CLOEXEC) != 0 ? errno : spawn(f, argv, ends[0]);
    close(ends[0]);
    f->input = ends[1];
    if (!cause)
        return true;
    close(f->input);
    close(f->log_file);
    if (cause == ENOENT || cause == EACCES)
        return error_set(error, WISP_UNAVAILABLE,
                         "%s: MP4 and GIF need ffmpeg, and there is none on the PATH; install it "
                         "(apt install ffmpeg), or write pictures such as f_%%04d.png",
                         name);
    return error_set(error, WISP_FAILED, "%s: cannot start ffmpeg: %s", name, strerror(cause));
}

static bool write_all(int descriptor, const unsigned char *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(descriptor, bytes + done, count - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* SIGPIPE is blocked and then consumed, so that the rest of the process keeps its own handling. */
bool ffmpeg_write(const Ffmpeg *f, const unsigned char *bytes, size_t count) {
    sigset_t broken, before;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &before);
    const bool fed = write_all(f->input, bytes, count);
    if (!fed)
        sigtimedwait(&broken, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return fed;
}

/* Appends the first lines of ffmpeg's log, which hold the cause, as one line. */
static void append_log(const Ffmpeg *f, char *text, size_t size) {
    char lines[800] = "", *rest = lines;
    const char *joint = ": ";
    if (pread(f->log_file, lines, sizeof lines - 1, 0) <= 0)
        return;
    for (const char *line; (line = strsep(&rest, "\r\n"));)
        if (*line) {
            text_append(text, size, "%s%s", joint, line);
            joint = "; ";
        }
}

/* If SIGCHLD is ignored there is no exit status, and then only an empty log counts as success. */
static int wait_for(const Ffmpeg *f) {
    int status = 0;
    while (waitpid(f->process, &status, 0) < 0)
        if (errno != EINTR)
            return W_EXITCODE(lseek(f->log_file, 0, SEEK_END) != 0, 0);
    return status;
}

bool ffmpeg_finish(const Ffmpeg *f, WispError *error) {
    close(f->input);
    const int status = wait_for(f);
    char cause[1024];
    if (WIFSIGNALED(status))
        text_format(cause, sizeof cause, "was ended by a signal (%s)", strsignal(WTERMSIG(status)));
    else
        text_format(cause, sizeof cause, "failed with status %d", WEXITSTATUS(status));
    append_log(f, cause, sizeof cause);
    close(f->log_file);
    return status == 0 || error_set(error, WISP_FAILED, "%s: ffmpeg %s", f->name, cause);
}

void ffmpeg_kill(const Ffmpeg *f) {
    kill(f->process, SIGKILL);
    ffmpeg_finish(f, &(WispError){0});
}

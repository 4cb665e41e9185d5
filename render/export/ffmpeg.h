/* ffmpeg as a child process, which is fed through a pipe. */
#ifndef WISP_RENDER_EXPORT_FFMPEG_H
#define WISP_RENDER_EXPORT_FFMPEG_H

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    const char *name; /* what errors call its output */
    pid_t process;
    int input, log_file;
} Ffmpeg;

/* `words` is its command line, ending in NULL. If this succeeds, finish or stop must follow. */
bool ffmpeg_start(Ffmpeg *f, const char *name, const char *const *argv, WispError *error);

/* Fails if it no longer reads, and ffmpeg_finish then says why. */
bool ffmpeg_write(const Ffmpeg *f, const unsigned char *bytes, size_t count);

/* Ends its input, and waits for it to write the rest. */
bool ffmpeg_finish(const Ffmpeg *f, WispError *error);
void ffmpeg_kill(const Ffmpeg *f);

#endif

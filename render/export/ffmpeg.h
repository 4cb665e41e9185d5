/* ffmpeg as a child process, which is fed through a pipe. */
#ifndef WISP_RENDER_EXPORT_FFMPEG_H
#define WISP_RENDER_EXPORT_FFMPEG_H

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    const char *name; /* the output's name in error messages */
    pid_t process;
    int input, log_file;
} Ffmpeg;

/* Starts ffmpeg with `argv`, which ends in NULL. If this succeeds, call ffmpeg_finish or
 * ffmpeg_kill. */
bool ffmpeg_start(Ffmpeg *f, const char *name, const char *const *argv, WispError *error);

/* Writes to ffmpeg's input. If it has stopped reading, this fails, and ffmpeg_finish gives the
 * reason. */
bool ffmpeg_write(const Ffmpeg *f, const unsigned char *bytes, size_t count);

/* Closes ffmpeg's input, and waits for it to exit. */
bool ffmpeg_finish(const Ffmpeg *f, WispError *error);
void ffmpeg_kill(const Ffmpeg *f);

#endif

/* Messages and progress on standard error, and the signals that stop the program. */
#ifndef WISP_APP_CLI_CONSOLE_H
#define WISP_APP_CLI_CONSOLE_H

#include "app/cli/options.h"
#include "base/error.h"

/* Prints a line, unless --quiet is given. */
void console_note(const Options *options, const char *format, ...) PRINTF_LIKE(2, 3);

/* Both print a line for each note. --quiet suppresses notes, but not warnings. */
void console_notes(const Options *options, const WispNotes *notes);
void console_warnings(const WispNotes *notes);

/* Prints which engine runs, and whether `auto` found no working GPU. */
void console_engine(const Options *options, const WispEngineInfo *engine);

/* A bar with the rate and the time left on a terminal, and a line now and then elsewhere. */
typedef struct {
    bool hidden, on_terminal, drawn;
    int64_t first, total;
    double started, shown;
} ProgressBar;

ProgressBar progress_start(const Options *options, int64_t frames);
void progress_update(ProgressBar *bar, int64_t frame);
void progress_say(ProgressBar *bar, const char *activity); /* for work of unknown length */
void progress_erase(ProgressBar *bar);

/* From here on, a signal that asks the program to stop only sets console_signal: SIGINT, SIGTERM,
 * SIGHUP, SIGPIPE, SIGXCPU, SIGUSR1, SIGUSR2 or SIGALRM. */
void console_catch_signals(void);
int console_signal(void); /* 0 if none came */

/* Collective. The same, after a signal to any rank has become that of all. */
int console_shared_signal(void);

#endif

#include "app/cli/console.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/launcher.h"
#include "base/clock.h"
#include "base/fields.h"
#include "base/text.h"

void console_note(const Options *options, const char *format, ...) {
    if (options->quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("wisp: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void console_notes(const Options *options, const WispNotes *notes) {
    for (const char *line = notes->text; *line; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        console_note(options, "%.*s", (int)length, line);
        line += length;
    }
}

void console_warnings(const WispNotes *notes) {
    for (const char *line = notes->text; *line; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        fprintf(stderr, "wisp: warning: %.*s\n", (int)length, line);
        line += length;
    }
}

void console_engine(const Options *options, const WispEngineInfo *engine) {
    char threads[32] = "", ranks[32] = "";
    if (launcher_communicator())
        text_format(ranks, sizeof ranks, " on %d ranks", launcher_communicator()->size);
    if (engine->threads > 0)
        text_format(threads, sizeof threads, ", %d thread%s", engine->threads,
                    engine->threads == 1 ? "" : "s");
    const bool fell_back_to_cpu = strcmp(options->engine, "auto") == 0 && !engine->is_gpu;
    console_note(options, "engine %s (%s%s)%s, %s%s", engine->name, engine->device, threads, ranks,
                 precision_name(engine->precision),
                 fell_back_to_cpu ? "; no GPU works here, see 'wisp engines'" : "");
}

ProgressBar progress_start(const Options *options, int64_t frames) {
    const double now = clock_seconds();
    return (ProgressBar){.hidden = options->quiet,
                         .on_terminal = isatty(STDERR_FILENO),
                         .total = frames,
                         .started = now,
                         .shown = now};
}

/* Lines in a log come further apart as the run goes on. */
static bool is_due(const ProgressBar *bar, double now) {
    const double gap = bar->on_terminal ? 0.1 : 2 + (bar->shown - bar->started) / 4;
    return !bar->hidden && now - bar->shown >= gap;
}

void progress_update(ProgressBar *bar, int64_t frame) {
    static const char done[] = "========================";
    const double now = clock_seconds();
    if (!is_due(bar, now) || frame > bar->total)
        return;
    bar->shown = now;
    const int width = (int)sizeof done - 1;
    const double rate = (double)(frame - bar->first) / (now - bar->started);
    const long left = (long)((double)(bar->total - frame) / rate + 0.5);
    if (bar->on_terminal)
        fprintf(stderr, "\r\033[K[%-*.*s] ", width, (int)(width * frame / bar->total), done);
    fprintf(stderr, "frame %lld of %lld, %.3g a second, %ld:%02ld left%s", (long long)frame,
            (long long)bar->total, rate, left / 60, left % 60, bar->on_terminal ? "" : "\n");
    bar->drawn = bar->on_terminal;
}

/* On a terminal, a line that is too long is cut, since one that wraps could not be redrawn. */
void progress_say(ProgressBar *bar, const char *activity) {
    const double now = clock_seconds();
    if (!is_due(bar, now))
        return;
    bar->shown = now;
    const long spent = (long)(now - bar->started);
    fprintf(stderr, bar->on_terminal ? "\r\033[K\033[?7l%ld:%02ld %s\033[?7h" : "%ld:%02ld %s\n",
            spent / 60, spent % 60, activity);
    bar->drawn = bar->on_terminal;
}

void progress_erase(ProgressBar *bar) {
    if (bar->drawn)
        fputs("\r\033[K", stderr);
    bar->drawn = false;
}

static atomic_int caught;
static _Atomic double caught_at;

/* Some senders, such as timeout(1), signal twice at once. So only a Ctrl-C that is repeated more
 * than a second later kills the program. */
static void note_signal(int number) {
    int none = 0;
    if (atomic_compare_exchange_strong(&caught, &none, number)) {
        caught_at = clock_seconds();
    } else if (number == SIGINT && caught_at > 0 && clock_seconds() > caught_at + 1) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

/* A signal that nohup or a batch system has set to be ignored stays ignored, except SIGINT and
 * SIGTERM. */
void console_catch_signals(void) {
    static const int stops[] = {SIGINT,  SIGTERM, SIGHUP,  SIGPIPE,
                                SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM};
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (int n = 0; n < COUNT_OF(stops); n++) {
        struct sigaction before;
        sigaction(stops[n], NULL, &before);
        if (before.sa_handler != SIG_IGN || stops[n] == SIGINT || stops[n] == SIGTERM)
            sigaction(stops[n], &action, NULL);
    }
}

int console_signal(void) {
    return caught;
}

int console_shared_signal(void) {
    Communicator *ranks = launcher_communicator();
    int number = caught;
    if (ranks && ranks->maximize(ranks, &number, 1) && number)
        atomic_compare_exchange_strong(&caught, &(int){0}, number);
    return number;
}

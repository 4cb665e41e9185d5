/* The wisp command. Results go to standard output, and everything else to standard error. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/console.h"
#include "app/cli/json.h"
#include "app/cli/launcher.h"
#include "base/text.h"

/* Whether a message starts as "file:line:", the form that editors jump to. */
static bool starts_with_line(const char *message) {
    const char *end = strstr(message, ": ");
    const char *colon = strchr(message, ':');
    return end && colon < end && strspn(colon, ":0123456789") == (size_t)(end - colon) + 1;
}

/* A command leaves its JSON object open, so that an error can be added to its results. */
static void report(const Options *options, const WispError *error) {
    if (error->status != WISP_OK) {
        fprintf(stderr, "%s%s\n", starts_with_line(error->message) ? "" : "wisp: ", error->message);
        if (options->json && !json_is_open())
            json_open(NULL, '{');
        if (options->json)
            json_text("error", error->message);
    }
    if (json_is_open())
        json_close('}');
}

static void print_version(const Options *options) {
    if (!options->json) {
        printf("wisp %s\n", wisp_version());
        return;
    }
    json_open(NULL, '{');
    json_text("version", wisp_version());
}

static void run(const Options *options, WispError *error) {
    ShortText name;
    text_format(name.text, sizeof name.text, "'wisp %s'",
                options->command ? options->command->name : "");
    if (options->help)
        options_print_help(options);
    else if (options->version || !options->command)
        print_version(options);
    else if ((options->command->flags & RUNS_ON_RANKS || launcher_check_alone(name.text, error)) &&
             (!options->view || launcher_check_alone("--view", error)))
        options->command->run(options, error);
}

static int exit_status(const WispError *error) {
    const bool is_written = fflush(stdout) == 0 && !ferror(stdout);
    const bool reader_has_left = console_signal() == SIGPIPE || console_signal() == SIGHUP;
    if (!is_written && !reader_has_left) {
        fprintf(stderr, "wisp: cannot write the result: %s\n", strerror(errno));
        return WISP_FAILED;
    }
    return error->status == WISP_OK && console_signal() ? 128 + console_signal()
                                                        : (int)error->status;
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failed write, with a message */
    /* An idle GNU OpenMP thread in OpenBLAS spins for milliseconds. If another process is busy too,
     * that starves the thread that it waits for. The runtime reads this variable when an engine is
     * loaded. */
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "3000", 0);
    Options options;
    WispError error = {0};
    launcher_join(&error);
    options_parse(&options, argc, argv, &error);
    Communicator *ranks = launcher_communicator();
    if (communicator_agree(ranks, &error))
        run(&options, &error);
    communicator_agree(ranks, &error);
    report(&options, &error);
    options_free(&options);
    int status = exit_status(&error);
    communicator_broadcast(ranks, &status, sizeof status);
    launcher_leave();
    return status;
}

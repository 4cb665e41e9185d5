#include "app/cli/commands/selftest_child.h"

#include <math.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

static bool send_whole(int socket, const void *data, size_t bytes) {
    return send(socket, data, bytes, MSG_NOSIGNAL) == (ssize_t)bytes;
}

static bool receive_whole(int socket, void *data, size_t bytes) {
    return recv(socket, data, bytes, MSG_WAITALL) == (ssize_t)bytes;
}

/* It stops once the parent has gone. */
static void serve(const Options *options, int socket) {
    WispEngineInfo info;
    if (!receive_whole(socket, &info, sizeof info))
        return;
    const WispEngineOptions wanted = {info.name, info.index, info.precision, options->threads};
    WispEngine *engine = options_open(options, wanted, &(WispError){0});
    for (int n = 0; engine && n < wisp_selftest_count(engine); n++) {
        SentCheck sent = {.check = wisp_selftest_run(engine, n)};
        text_format(sent.name, sizeof sent.name, "%s", sent.check.name);
        if (!send_whole(socket, &sent, sizeof sent))
            break;
    }
    wisp_engine_close(engine);
}

SelftestChild selftest_child_fork(const Options *options) {
    int ends[2];
    if (options->precision || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (SelftestChild){.socket = -1};
    const pid_t pid = fork();
    close(ends[pid != 0]);
    if (pid == 0) {
        serve(options, ends[1]);
        _exit(0);
    }
    return (SelftestChild){pid, .socket = ends[0]};
}

bool selftest_child_start(SelftestChild *child, const WispEngineInfo *engine) {
    return child->pid > 0 && send_whole(child->socket, engine, sizeof *engine);
}

WispCheck selftest_child_next(SelftestChild *child) {
    if (!receive_whole(child->socket, &child->last, sizeof child->last)) {
        child->last = (SentCheck){{.error = (double)NAN}, "a check that did not run"};
        error_set(&child->last.check.failure, WISP_FAILED,
                  "its process ended early; --precision=f64 shows where");
    }
    child->last.check.name = child->last.name;
    return child->last.check;
}

void selftest_child_end(SelftestChild *child) {
    if (child->socket >= 0)
        close(child->socket);
    if (child->pid > 0)
        waitpid(child->pid, NULL, 0);
}

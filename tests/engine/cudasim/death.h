/* Death tests: runs a faulty call on an array of 16 Reals in a child process, and reports how the
 * child ended. */
#ifndef WISP_TESTS_ENGINE_CUDASIM_DEATH_H
#define WISP_TESTS_ENGINE_CUDASIM_DEATH_H

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/testing.h"

typedef struct {
    int signal;
    char said[256];
} Death;

static inline Death death_of(void (*mistake)(Engine *e, Array x), Trial *t) {
    const Array x = pool_zeros(t->e, &t->pool, 16);
    int ends[2], status;
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(SIGSEGV, SIG_DFL);
        mistake(t->e, x);
        _exit(0);
    }
    close(ends[1]);
    assert_int_equal(waitpid(child, &status, 0), child);
    Death death = {WIFSIGNALED(status) ? WTERMSIG(status) : 0, ""};
    assert_true(read(ends[0], death.said, sizeof death.said - 1) >= 0);
    close(ends[0]);
    return death;
}

#endif

#include "base/platform.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void platform_sleep_on(atomic_int *word, int value) {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
}

void platform_wake_all(atomic_int *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

int platform_anonymous_file(const char *label) {
    return memfd_create(label, MFD_CLOEXEC);
}

int platform_cores(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

void platform_allowed_cores(int allowed[PLATFORM_MAX_CORES]) {
    cpu_set_t set;
    const bool is_known = sched_getaffinity(0, sizeof set, &set) == 0;
    for (int core = 0; core < PLATFORM_MAX_CORES; core++)
        allowed[core] = !is_known || CPU_ISSET(core, &set);
}

void platform_bind_thread(const int *cores, int count) {
    cpu_set_t set = {0};
    for (int n = 0; n < count; n++)
        CPU_SET(cores[n], &set);
    sched_setaffinity(0, sizeof set, &set);
}

void platform_discard_output(void) {
    FILE *nowhere = fopen("/dev/null", "we");
    if (nowhere)
        stdout = stderr = nowhere;
}

bool platform_rename(const char *from, const char *to, bool replaces) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, replaces ? 0 : RENAME_NOREPLACE) == 0;
}

void *platform_prefer_huge_pages(void *block, int64_t bytes) {
    const int64_t page = 2 << 20, lead = (int64_t)(-(uintptr_t)block % (uintptr_t)page);
    if (block && bytes - lead >= page)
        madvise((char *)block + lead, (size_t)((bytes - lead) / page * page), MADV_HUGEPAGE);
    return block;
}

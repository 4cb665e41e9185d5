/* The calls that only Linux has. A port to another system replaces platform.c. */
#ifndef WISP_BASE_PLATFORM_H
#define WISP_BASE_PLATFORM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Sleeps if *word is `value`, until platform_wake_all. It may return for no reason. */
void platform_sleep_on(atomic_int *word, int value);
void platform_wake_all(atomic_int *word);

/* The descriptor of a file that has no name and lives in memory; or −1, with errno. */
int platform_anonymous_file(const char *label);

/* Asks for huge pages in a large block that is about to be filled, which saves most of its page
 * faults. Returns the block, which may be NULL. */
void *platform_prefer_huge_pages(void *block, int64_t bytes);

/* How many cores this thread may run on. */
int platform_cores(void);

/* Sets allowed[n] to 1 if it may run on core n, and else to 0. */
enum { PLATFORM_MAX_CORES = 1024 };
void platform_allowed_cores(int allowed[PLATFORM_MAX_CORES]);
/* Keeps the calling thread on these cores. */
void platform_bind_thread(const int *cores, int count);

/* Sends what the program prints to /dev/null. Descriptor 2 stays open, for reports of a crash. */
void platform_discard_output(void);

/* As rename, but unless it `replaces`, it fails with EEXIST if `to` exists. EINVAL means that the
 * file system cannot do that. */
bool platform_rename(const char *from, const char *to, bool replaces);

#endif

#include "base/system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/text.h"

enum { LINE_BYTES = 512 };

/* Finds the first line of a file that starts with `key`, and gives the rest of it. */
static bool read_entry(const char *path, const char *key, char value[LINE_BYTES]) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[LINE_BYTES];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    if (found) {
        const char *rest = line + strlen(key);
        rest += strspn(rest, " \t:");
        text_format(value, LINE_BYTES, "%.*s", (int)strcspn(rest, "\n"), rest);
    }
    return found;
}

/* Returns NaN if the entry is missing or not a number, so that fmin ignores it. */
static double read_number(const char *folder, const char *file, const char *key) {
    char path[2 * LINE_BYTES], value[LINE_BYTES], *end;
    text_format(path, sizeof path, "%s/%s", folder, file);
    if (!read_entry(path, key, value))
        return (double)NAN;
    const long long number = strtoll(value, &end, 10);
    return end == value ? (double)NAN : (double)number;
}

/* The memory limit of a version 2 cgroup, less its anonymous memory, which cannot be reclaimed. */
static double cgroup_free_bytes(const char *folder) {
    return read_number(folder, "memory.max", "") - read_number(folder, "memory.stat", "anon ");
}

static double min_cgroup_free_bytes(void) {
    static const char root[] = "/sys/fs/cgroup", old[] = "/sys/fs/cgroup/memory";
    char group[LINE_BYTES] = "", folder[2 * LINE_BYTES];
    read_entry("/proc/self/cgroup", "0::", group);
    double room = read_number(old, "memory.limit_in_bytes", "") -
                  read_number(old, "memory.stat", "total_rss ");
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        text_format(folder, sizeof folder, "%s%s", root, group);
        room = fmin(room, cgroup_free_bytes(folder));
    }
    return room;
}

double host_address_room(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return (double)NAN;
    return (double)limit.rlim_cur - 1024 * read_number("/proc/self", "status", "VmSize");
}

int64_t host_free_bytes(void) {
    double room = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    room = fmin(room, 1024 * read_number("/proc", "meminfo", "MemAvailable"));
    room = fmin(room, fmin(min_cgroup_free_bytes(), host_address_room()));
    return (int64_t)fmax(room, 0);
}

void host_processor_name(char *name, size_t size) {
    char value[LINE_BYTES] = "CPU";
    read_entry("/proc/cpuinfo", "model name", value);
    text_format(name, size, "%s", value);
}

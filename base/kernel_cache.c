/* A file is named by its key, and holds a checksum and then the binary. */
#include "base/kernel_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/atomic_file.h"
#include "base/text.h"

enum { LARGEST_FILE = 1 << 28, MOST_BYTES = 1 << 28 /* in all the files */, NAME_LENGTH = 16 };

/* FNV-1a, of Fowler, Noll and Vo. */
static uint64_t hash_onto(uint64_t hash, const void *data, size_t bytes) {
    for (size_t n = 0; n < bytes; n++)
        hash = (hash ^ ((const unsigned char *)data)[n]) * 0x100000001b3;
    return hash;
}

CacheKey cache_key(const char *const *texts, int count) {
    uint64_t hash = 0xcbf29ce484222325;
    for (int n = 0; n < count; n++)
        hash = hash_onto(hash, texts[n], strlen(texts[n]) + 1);
    return hash;
}

/* Sets the cache folder, or "" if the user has none. XDG says to ignore a relative path. */
static void find_folder(char folder[PATH_MAX], const char *engine) {
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    *folder = '\0';
    if (cache && *cache == '/')
        text_format(folder, PATH_MAX, "%s/wisp/%s", cache, engine);
    else if (home && *home == '/')
        text_format(folder, PATH_MAX, "%s/.cache/wisp/%s", home, engine);
}

static bool find_file(char path[PATH_MAX], const char *engine, CacheKey key) {
    find_folder(path, engine);
    if (!*path || strlen(path) > PATH_MAX - 32)
        return false;
    text_append(path, PATH_MAX, "/%016" PRIx64, key);
    return true;
}

static unsigned char *read_checked(int file, CacheKey key, size_t *bytes) {
    struct stat status;
    uint64_t checksum = 0;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE ||
        status.st_size <= (off_t)sizeof checksum ||
        read(file, &checksum, sizeof checksum) != sizeof checksum)
        return NULL;
    *bytes = (size_t)status.st_size - sizeof checksum;
    unsigned char *binary = malloc(*bytes);
    if (binary && read(file, binary, *bytes) == (ssize_t)*bytes &&
        hash_onto(key, binary, *bytes) == checksum)
        return binary;
    free(binary);
    return NULL;
}

unsigned char *cache_load(const char *engine, CacheKey key, size_t *bytes) {
    char path[PATH_MAX];
    const int file =
        find_file(path, engine, key) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return NULL;
    unsigned char *binary = read_checked(file, key, bytes);
    futimens(file, NULL); /* marks it as used */
    close(file);
    return binary;
}

bool cache_is_writable(const char *engine) {
    char folder[PATH_MAX];
    find_folder(folder, engine);
    if (!*folder)
        return false;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, 0700);
        *slash = '/';
    }
    mkdir(folder, 0700);
    return access(folder, W_OK | X_OK) == 0;
}

typedef struct {
    uint64_t checksum;
    const unsigned char *binary;
    size_t bytes;
} Stored;

static bool write_stored(FILE *out, const void *data) {
    const Stored *s = data;
    return fwrite(&s->checksum, sizeof s->checksum, 1, out) == 1 &&
           fwrite(s->binary, s->bytes, 1, out) == 1;
}

typedef struct {
    const char *name;
    struct stat status;
} Entry;

static int is_entry(const struct dirent *file) {
    return strlen(file->d_name) == NAME_LENGTH &&
           strspn(file->d_name, "0123456789abcdef") == NAME_LENGTH;
}

static int newest_first(const void *x, const void *y) {
    const time_t first = ((const Entry *)x)->status.st_mtime,
                 second = ((const Entry *)y)->status.st_mtime;
    return (first < second) - (first > second);
}

/* Removes the least recently used files, until the rest fit the limit. */
static void evict(int folder, Entry *entries, int count) {
    qsort(entries, (size_t)count, sizeof *entries, newest_first);
    off_t bytes = 0;
    for (int n = 0; n < count; n++)
        if (S_ISREG(entries[n].status.st_mode) && (bytes += entries[n].status.st_size) > MOST_BYTES)
            unlinkat(folder, entries[n].name, 0);
}

static void trim(const char *engine) {
    char path[PATH_MAX];
    find_folder(path, engine);
    struct dirent **files = NULL;
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    const int count = scandir(path, &files, is_entry, NULL);
    Entry *entries = count > 0 ? calloc((size_t)count, sizeof *entries) : NULL;
    for (int n = 0; entries && n < count; n++) {
        entries[n].name = files[n]->d_name;
        fstatat(folder, entries[n].name, &entries[n].status, AT_SYMLINK_NOFOLLOW);
    }
    if (entries)
        evict(folder, entries, count);
    for (int n = 0; n < count; n++)
        free(files[n]);
    free(files);
    free(entries);
    close(folder);
}

void cache_store(const char *engine, CacheKey key, const unsigned char *binary, size_t bytes) {
    char path[PATH_MAX];
    const Stored stored = {hash_onto(key, binary, bytes), binary, bytes};
    if (cache_is_writable(engine) && find_file(path, engine, key) &&
        atomic_file_write(path, true, write_stored, &stored, &(WispError){0}))
        trim(engine);
}

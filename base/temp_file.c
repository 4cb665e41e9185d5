#include "base/temp_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

#define PREFIX ".wisp-"
static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
enum { RANDOM_LETTERS = 6, TAG_LENGTH = 9, SECONDS_UNTIL_STALE = 24 * 3600 };

/* A dash and the FNV-1a hash of the host's name. */
static ShortText host_tag(void) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    uint32_t hash = 2166136261;
    for (const char *c = host; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 16777619;
    ShortText tag;
    text_format(tag.text, sizeof tag.text, "-%08x", hash);
    return tag;
}

static bool choose_temp_name(const char *path, Path *temp) {
    unsigned char noise[RANDOM_LETTERS];
    char letters[RANDOM_LETTERS + 1] = "";
    if (getentropy(noise, sizeof noise) != 0)
        return false;
    for (int n = 0; n < RANDOM_LETTERS; n++)
        letters[n] = LETTERS[noise[n] % (sizeof LETTERS - 1)];
    text_format(temp->text, sizeof temp->text, "%.*s" PREFIX "%s%s",
                (int)(path_basename(path) - path), path, letters, host_tag().text);
    return true;
}

/* mkstemp is not used because its mode ignores the umask. Until the file is locked, another process
 * may remove it as stale; the loop then creates a new one. */
int temp_file_create(const char *path, Path *temp) {
    while (choose_temp_name(path, temp)) {
        const int descriptor = open(temp->text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno == EEXIST)
            continue;
        if (descriptor < 0 || (output_lock(descriptor) && path_exists(temp->text)))
            return descriptor;
        close(descriptor);
    }
    return -1;
}

/* Returns the host tag in a temporary file's name, which may be empty, or NULL for any other
 * name. */
static const char *tag_in(const char *name) {
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return NULL;
    const char *letters = name + strlen(PREFIX), *tag = letters + strspn(letters, LETTERS);
    const bool is_tag = !*tag || (*tag == '-' && strlen(tag) == TAG_LENGTH &&
                                  strspn(tag + 1, "0123456789abcdef") == TAG_LENGTH - 1);
    return tag - letters == RANDOM_LETTERS && is_tag ? tag : NULL;
}

/* Locks may not be visible across the hosts of a cluster, so a file from another host must also be
 * old to count as stale. */
static void remove_if_stale(int folder, const char *name, const char *tag) {
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
        return;
    const bool is_foreign = *tag && strcmp(tag, host_tag().text) != 0;
    if (is_foreign && time(NULL) - status.st_mtime < SECONDS_UNTIL_STALE)
        return;
    const int descriptor = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0)
        unlinkat(folder, name, 0);
    close(descriptor);
}

void temp_files_remove_stale(const char *path) {
    DIR *folder = opendir(path_dirname(path_resolved(path).text).text);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *tag = tag_in(entry->d_name);
        if (tag)
            remove_if_stale(dirfd(folder), entry->d_name, tag);
    }
    closedir(folder);
}

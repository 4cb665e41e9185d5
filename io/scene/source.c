#include "io/scene/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "io/yaml/document.h"

/* Returns errno, or 0. */
static int read_file(const char *path, char *text, size_t *size) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return errno;
    *size = fread(text, 1, DOCUMENT_MAX_BYTES + 1, file);
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    return cause;
}

static bool read_builtin(const char *name, char *text, size_t *size, Suggestion *guess) {
    for (const EmbeddedFile *scene = builtin_scenes; scene->name; scene++) {
        if (strcmp(scene->name, name) == 0) {
            *size = strlen(scene->text);
            memcpy(text, scene->text, *size);
            return true;
        }
        suggestion_consider(guess, scene->name);
    }
    return false;
}

char *scene_source(const char *name, size_t *size, WispError *error) {
    char *text = error_calloc(error, DOCUMENT_MAX_BYTES + 1, 1);
    if (!text)
        return NULL;
    Suggestion guess = {.word = name};
    const int cause = read_file(name, text, size);
    if (!cause || ((cause == ENOENT || cause == EISDIR) && read_builtin(name, text, size, &guess)))
        return text;
    if (cause == ENOENT)
        error_set(error, WISP_BAD_INPUT, "%s: no such file or built-in scene%s", name,
                  suggestion_hint(&guess).text);
    else
        error_set(error, WISP_BAD_INPUT, "%s: cannot read the scene: %s", name, strerror(cause));
    free(text);
    return NULL;
}

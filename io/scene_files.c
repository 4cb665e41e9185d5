#include "io/scene_files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "io/scene_memory.h"
#include "io/scene_source.h"
#include "io/scene_start.h"

typedef struct {
    Scene *scene;
    Warnings *warnings;
    WispError *error;
} Loader;

typedef struct {
    char text[PATH_MAX];
} Path;

/* Up to and with its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Gives the path to open and to show, and puts one that holds from any folder into `file`. A
 * node with no line came from a flag, whose paths start at the working directory. */
static bool locate(const Loader *l, const Node *node, Path *path, const char **file) {
    const int base = node->line > 0 && node->text[0] != '/' ? folder_length(node->source) : 0;
    if ((size_t)base + strlen(node->text) >= sizeof path->text)
        return node_fail(node, l->error, "this path is too long");
    text_format(path->text, sizeof path->text, "%.*s%s", base, node->source, node->text);
    const int length = folder_length(path->text);
    char folder[PATH_MAX + 1], absolute[2 * PATH_MAX];
    text_format(folder, sizeof folder, "%.*s.", length, path->text);
    if (!realpath(folder, absolute))
        return true; /* opening it will say why */
    text_append(absolute, sizeof absolute, "%s%s", absolute[1] ? "/" : "", path->text + length);
    *file = scene_copy_text(l->scene, absolute, l->error);
    return *file != NULL;
}

static bool read_start(const Loader *l, const Node *initial) {
    Path path;
    return !l->scene->initial.file ||
           (locate(l, node_child(initial, "file"), &path, &l->scene->initial.file) &&
            scene_read_start(l->scene, initial, path.text, l->warnings, l->error));
}

bool scene_read_files(Scene *scene, const Node *root, Warnings *warnings, WispError *error) {
    const Loader l = {scene, warnings, error};
    return read_start(&l, node_child(root, "initial"));
}

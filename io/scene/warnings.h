/* Collects warnings about a scene that can still run. */
#ifndef WISP_IO_SCENE_WARNINGS_H
#define WISP_IO_SCENE_WARNINGS_H

#include "io/yaml/node.h"

typedef struct {
    char text[4096];       /* each warning is a line */
    size_t no_effect_from; /* where those of settings with no effect begin */
} Warnings;

/* Adds a warning, prefixed by the node's location. */
void node_warn(const Node *node, Warnings *warnings, const char *format, ...) PRINTF_LIKE(3, 4);

#endif

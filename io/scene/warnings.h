/* What a scene's author should be told although the scene can run. */
#ifndef WISP_IO_SCENE_WARNINGS_H
#define WISP_IO_SCENE_WARNINGS_H

#include "io/yaml/node.h"

typedef struct {
    char text[4096]; /* each warning is a line */
} Warnings;

void node_warn(const Node *node, Warnings *warnings, const char *format, ...) PRINTF_LIKE(3, 4);

#endif

/* A YAML document as a tree of nodes, within limits on its size. */
#ifndef WISP_IO_YAML_DOCUMENT_H
#define WISP_IO_YAML_DOCUMENT_H

#include "io/yaml/node.h"

enum { DOCUMENT_MAX_BYTES = 4 << 20, DOCUMENT_MAX_DEPTH = 32, DOCUMENT_MAX_NODES = 100000 };

/* Owns every node and text. Start it as {0}. */
typedef struct {
    Node *root;
    int nodes;
    size_t repeated_bytes; /* of text, by aliases */
    struct Block *blocks;
} Document;

/* Aliases become copies, and merge keys the entries that they bring. `source` must outlive the
 * document. */
bool document_parse(Document *d, const char *text, size_t size, const char *source,
                    WispError *error);

/* Puts the YAML `value` at a path such as emitters.0.rate, making the sections on the way.
 * An index one past the end of a list adds to it. */
bool document_set(Document *d, const char *path, const char *value, const char *source,
                  WispError *error);

void document_free(Document *d);

#endif

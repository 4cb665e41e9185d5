/* A YAML document as a tree of nodes, within limits on its size. */
#ifndef WISP_IO_YAML_DOCUMENT_H
#define WISP_IO_YAML_DOCUMENT_H

#include "io/yaml/node.h"

enum { DOCUMENT_MAX_BYTES = 4 << 20, DOCUMENT_MAX_DEPTH = 32, DOCUMENT_MAX_NODES = 100000 };

/* Owns every node and string. Initialise it to {0}. */
typedef struct {
    Node *root;
    int nodes;
    size_t repeated_bytes; /* bytes of text that aliases have copied */
    struct Block *blocks;
} Document;

/* Parses YAML or JSON, expanding aliases and merge keys. `source` names it in messages, and must
 * outlive the document. */
bool document_parse(Document *d, const char *text, size_t size, const char *source,
                    WispError *error);

/* Sets the YAML `value` at a path such as emitters.0.rate, creating any missing sections. An index
 * one past the end of a list appends to it. */
bool document_set(Document *d, const char *path, const char *value, const char *source,
                  WispError *error);

void document_free(Document *d);

#endif

/* A YAML document as a tree, whose nodes know where they were written. */
#ifndef WISP_IO_DOCUMENT_H
#define WISP_IO_DOCUMENT_H

#include <stddef.h>

#include "base/error.h"

enum { DOCUMENT_MAX_BYTES = 4 << 20, DOCUMENT_MAX_DEPTH = 32, DOCUMENT_MAX_NODES = 100000 };

typedef enum { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    const char *text;
    Node *key;   /* in a map */
    Node *first; /* child; the rest follow by `next` */
    Node *next;
    int count;
    const char *source; /* a file's name, or the flag that gave the value */
    int line, column;   /* from 1; 0 outside a file */
};

/* Owns every node and text. Start it as {0}. */
typedef struct {
    Node *root;
    int nodes;
    struct Block *blocks;
} Document;

/* Aliases become copies. `source` must outlive the document. */
bool document_parse(Document *d, const char *text, size_t size, const char *source,
                    WispError *error);

/* Puts the YAML `value` at a path such as emitters.0.rate, making the sections on the way.
 * An index one past the end of a list adds to it. */
bool document_set(Document *d, const char *path, const char *value, const char *source,
                  WispError *error);

void document_free(Document *d);

/* The value under a key, or NULL. */
const Node *node_child(const Node *map, const char *key);

/* The node at a path, or else the last one on the way to it. */
const Node *node_nearest(const Node *node, const char *path);

typedef struct {
    char text[1024];
} Place;

Place node_place(const Node *node); /* "plume.yaml:12:5" */

/* Records bad input at the node's place, and returns false. */
bool node_fail(const Node *node, WispError *error, const char *format, ...) PRINTF_LIKE(3, 4);

/* Passes on a failure in what the node names, led by the node's place, and returns false. */
bool node_pass(const Node *node, WispError *error, const WispError *cause);

#endif

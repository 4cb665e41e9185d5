/* A node of a YAML tree, with its location in the source. */
#ifndef WISP_IO_YAML_NODE_H
#define WISP_IO_YAML_NODE_H

#include <stddef.h>

#include "base/text.h"

typedef enum { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    const char *text;    /* a scalar's text; a key's is normalised by key_normalise */
    const char *written; /* the text as its author spelt it */
    Node *key;           /* its key, if it is an entry of a map */
    Node *first;         /* the first child; the rest are linked by `next` */
    Node *next;
    int count;
    const char *source; /* a file's name, or the flag that gave the value */
    int line, column;   /* from 1; the line is 0 outside a file */
    bool is_quoted;
    bool is_invalid;    /* it contains an error, at any depth */
    bool is_incomplete; /* an error in it may hide a key that seems to be absent */
};

/* Puts a key in lower case, and `centre` and `colour` in their American spelling. */
void key_normalise(char *key);

/* Returns the link to the child that one component of a path names. If there is no such child,
 * returns the NULL link after the last. */
Node **node_link(Node *node, const char *word, size_t length);

/* Parses a component of a path as a list index. Returns −1 if it is not one. */
long node_index(const char *word, size_t length);

/* The value under a key, or NULL. */
const Node *node_child(const Node *map, const char *key);

/* The node at a path, or else the last one on the way to it. */
const Node *node_nearest(const Node *node, const char *path);

/* Marks a node and all its descendants as invalid and incomplete. Returns false. */
bool node_invalidate(Node *node);

/* Returns whether the values at the space-separated paths, such as "start stop" or "domain.size",
 * are either valid or certainly absent. A check that used any other value would only repeat an
 * earlier error. */
bool node_is_valid_at(const Node *node, const char *paths);

typedef struct {
    char text[1024];
} Place;

Place node_place(const Node *node);        /* "plume.yaml:12:5" */
ShortText node_describe(const Node *node); /* "'radious'", "a list of 2" */

/* Sets `error` to WISP_BAD_INPUT at the node's location, and returns false. */
bool node_refuse(const Node *node, WispError *error, const char *format, ...) PRINTF_LIKE(3, 4);

#endif

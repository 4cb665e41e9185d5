/* A node of a YAML tree, which knows where it was written. */
#ifndef WISP_IO_YAML_NODE_H
#define WISP_IO_YAML_NODE_H

#include <stddef.h>

#include "base/text.h"

typedef enum { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    const char *text;    /* of a key, as key_normalise leaves it */
    const char *written; /* the text as its author spelt it */
    Node *key;           /* in a map */
    Node *first;         /* child; the rest follow by `next` */
    Node *next;
    int count;
    const char *source; /* a file's name, or the flag that gave the value */
    int line, column;   /* from 1; the line is 0 outside a file */
    bool is_quoted;
    bool is_invalid;    /* it holds a mistake, at any depth */
    bool is_incomplete; /* a mistake in it may stand for any key that it lacks */
};

/* Puts a key in lower case, and `centre` and `colour` in their American spelling. */
void key_normalise(char *key);

/* The link to the child that a word of a path names, or else the empty link after the last. */
Node **node_link(Node *node, const char *word, size_t length);

/* The item that such a word names in a list, or -1. */
long node_index(const char *word, size_t length);

/* The value under a key, or NULL. */
const Node *node_child(const Node *map, const char *key);

/* The node at a path, or else the last one on the way to it. */
const Node *node_nearest(const Node *node, const char *path);

/* Marks all of a node as unread, and returns false. */
bool node_invalidate(Node *node);

/* Whether the values at some paths, such as "start stop" or "domain.size", are what their author
 * meant, given or left out. A check that uses any other value would only echo a mistake. */
bool node_is_valid_at(const Node *node, const char *paths);

typedef struct {
    char text[1024];
} Place;

Place node_place(const Node *node);     /* "plume.yaml:12:5" */
Phrase node_describe(const Node *node); /* "'radious'", "a list of 2" */

/* Records bad input at the node's place, and returns false. */
bool node_refuse(const Node *node, WispError *error, const char *format, ...) PRINTF_LIKE(3, 4);

#endif

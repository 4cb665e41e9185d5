#include "io/yaml/node.h"

#include <stdlib.h>
#include <string.h>

void key_normalise(char *key) {
    static const char *const spellings[][2] = {
        {"centre", "center"}, {"colour", "color"}, {"colours", "colors"}};
    for (char *c = key; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c |= ' ';
    for (int n = 0; n < COUNT_OF(spellings); n++)
        if (strcmp(key, spellings[n][0]) == 0)
            memcpy(key, spellings[n][1], strlen(spellings[n][1]) + 1);
}

long node_index(const char *word, size_t length) {
    const bool is_index = length > 0 && length < 7 && strspn(word, "0123456789") >= length;
    return is_index ? strtol(word, NULL, 10) : -1;
}

Node **node_link(Node *node, const char *word, size_t length) {
    const long index = node_index(word, length);
    Node **link = &node->first;
    for (long n = 0; *link; link = &(*link)->next, n++) {
        const char *key = (*link)->key ? (*link)->key->text : NULL;
        if (key ? strncmp(key, word, length) == 0 && !key[length] : n == index)
            break;
    }
    return link;
}

const Node *node_child(const Node *map, const char *key) {
    return map && map->kind == NODE_MAP ? *node_link((Node *)map, key, strlen(key)) : NULL;
}

/* A path ends at a space. */
static const Node *follow(const Node *node, const char *path, bool *arrived) {
    const size_t length = strcspn(path, ". ");
    const Node *child = *node_link((Node *)node, path, length);
    *arrived = child != NULL;
    if (!child)
        return node;
    return path[length] == '.' ? follow(child, path + length + 1, arrived) : child;
}

const Node *node_nearest(const Node *node, const char *path) {
    return follow(node, path, &(bool){false});
}

bool node_invalidate(Node *node) {
    node->is_invalid = node->is_incomplete = true;
    for (Node *child = node->first; child; child = child->next)
        node_invalidate(child);
    return false;
}

bool node_is_valid_at(const Node *node, const char *paths) {
    bool arrived;
    const Node *last = follow(node, paths, &arrived);
    const char *rest = strchr(paths, ' ');
    return !(arrived ? last->is_invalid : last->is_incomplete) &&
           (!rest || node_is_valid_at(node, rest + 1));
}

Place node_place(const Node *node) {
    Place place;
    text_format(place.text, sizeof place.text, "%.990s", node->source);
    if (node->line > 0)
        text_append(place.text, sizeof place.text, ":%d:%d", node->line, node->column);
    return place;
}

ShortText node_describe(const Node *node) {
    ShortText phrase;
    int length = (int)strnlen(node->written, 60);
    while (length > 0 && (node->written[length] & 0xc0) == 0x80) /* within a UTF-8 character */
        length--;
    if (node->kind == NODE_TEXT)
        text_format(phrase.text, sizeof phrase.text, "'%.*s'", length, node->written);
    else if (node->kind == NODE_LIST)
        text_format(phrase.text, sizeof phrase.text, "a list of %d", node->count);
    else
        text_format(phrase.text, sizeof phrase.text,
                    node->kind == NODE_MAP ? "a section" : "empty");
    return phrase;
}

bool node_refuse(const Node *node, WispError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_at(error, WISP_BAD_INPUT, node_place(node).text, format, arguments);
    va_end(arguments);
    return false;
}

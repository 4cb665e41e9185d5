#include "io/document.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/text.h"

struct Block {
    struct Block *next;
    max_align_t data[];
};

static void *allocate(Document *d, size_t bytes, WispError *error) {
    struct Block *block = error_calloc(error, 1, (int64_t)(sizeof *block + bytes));
    if (!block)
        return NULL;
    block->next = d->blocks;
    d->blocks = block;
    return block->data;
}

void document_free(Document *d) {
    while (d->blocks) {
        struct Block *next = d->blocks->next;
        free(d->blocks);
        d->blocks = next;
    }
    *d = (Document){0};
}

Place node_place(const Node *node) {
    Place place;
    text_format(place.text, sizeof place.text, "%.990s", node->source);
    if (node->line > 0)
        text_append(place.text, sizeof place.text, ":%d:%d", node->line, node->column);
    return place;
}

bool node_fail(const Node *node, WispError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_at(error, WISP_BAD_INPUT, node_place(node).text, format, arguments);
    va_end(arguments);
    return false;
}

bool node_pass(const Node *node, WispError *error, const WispError *cause) {
    return error_set(error, cause->status, "%s: %s", node_place(node).text, cause->message);
}

typedef struct {
    Document *document;
    const char *source;
    bool has_lines;
    WispError *error;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;
    void *anchors; /* a search tree of Anchor */
} Reader;

typedef struct {
    const char *name;
    const Node *node;
} Anchor;

static Node place_of(const Reader *r, yaml_mark_t mark) {
    return (Node){.text = "",
                  .source = r->source,
                  .line = r->has_lines ? (int)mark.line + 1 : 0,
                  .column = (int)mark.column + 1};
}

static bool fail_here(const Reader *r, const char *cause) {
    const Node here = place_of(r, r->event.start_mark);
    return node_fail(&here, r->error, "%s", cause);
}

static const char *keep_text(Reader *r, const void *text, size_t length) {
    char *copy = allocate(r->document, length + 1, r->error);
    return copy ? memcpy(copy, text, length) : NULL;
}

static Node *new_node(Reader *r, int depth) {
    if (depth > DOCUMENT_MAX_DEPTH) {
        fail_here(r, "this is nested past the limit of 32 deep");
        return NULL;
    }
    if (++r->document->nodes > DOCUMENT_MAX_NODES) {
        fail_here(r, "the scene is past the limit of 100,000 nodes, with its aliases expanded");
        return NULL;
    }
    Node *node = allocate(r->document, sizeof *node, r->error);
    if (node)
        *node = place_of(r, r->event.start_mark);
    return node;
}

/* libyaml gives a bad byte only its offset. */
static yaml_mark_t mark_of_problem(const Reader *r) {
    if (r->parser.error != YAML_READER_ERROR)
        return r->parser.problem_mark;
    yaml_mark_t mark = {0};
    for (size_t n = 0; n < r->parser.problem_offset; n++) {
        mark.line += r->text[n] == '\n';
        mark.column = r->text[n] == '\n' ? 0 : mark.column + 1;
    }
    return mark;
}

static bool next_event(Reader *r) {
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    const yaml_parser_t *p = &r->parser;
    const Node here = place_of(r, mark_of_problem(r));
    char context[128] = "";
    if (p->context && r->has_lines)
        text_format(context, sizeof context, " (%s from line %zu)", p->context,
                    p->context_mark.line + 1);
    return node_fail(&here, r->error, "broken YAML: %s%s",
                     p->problem ? p->problem : "out of memory", context);
}

static int compare_anchors(const void *a, const void *b) {
    return strcmp(((const Anchor *)a)->name, ((const Anchor *)b)->name);
}

static void keep_anchor(void *anchor) {
    (void)anchor; /* the document owns it */
}

static bool define_anchor(Reader *r, const char *name, const Node *node) {
    Anchor *anchor = allocate(r->document, sizeof *anchor, r->error);
    if (!anchor)
        return false;
    anchor->name = name;
    Anchor **found = tsearch(anchor, &r->anchors, compare_anchors);
    if (!found)
        return fail_here(r, "out of memory");
    (*found)->node = node;
    return true;
}

static Node *copy_node(Reader *r, const Node *from, int depth) {
    Node *node = new_node(r, depth);
    if (!node)
        return NULL;
    *node = *from;
    node->key = node->next = NULL;
    Node **link = &node->first;
    for (const Node *child = from->first; child; child = child->next) {
        if (!(*link = copy_node(r, child, depth + 1)))
            return NULL;
        (*link)->key = child->key;
        r->document->nodes += child->key != NULL;
        link = &(*link)->next;
    }
    return node;
}

static Node *read_alias(Reader *r, int depth) {
    const Anchor wanted = {(const char *)r->event.data.alias.anchor, NULL};
    Anchor **found = tfind(&wanted, &r->anchors, compare_anchors);
    if (found)
        return copy_node(r, (*found)->node, depth);
    const Node here = place_of(r, r->event.start_mark);
    node_fail(&here, r->error, "the alias *%.60s has no finished anchor before it", wanted.name);
    return NULL;
}

static bool read_scalar(Reader *r, Node *node) {
    const char *text = (const char *)r->event.data.scalar.value;
    if (strlen(text) != r->event.data.scalar.length)
        return fail_here(r, "this text holds a zero byte");
    const bool null = !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
    node->kind =
        null && r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? NODE_EMPTY : NODE_TEXT;
    node->text = keep_text(r, text, strlen(text));
    return node->text != NULL;
}

static Node *read_node(Reader *r, int depth);

static bool read_children(Reader *r, Node *node, int depth) {
    const bool map = r->event.type == YAML_MAPPING_START_EVENT;
    node->kind = map ? NODE_MAP : NODE_LIST;
    for (Node **link = &node->first; next_event(r); link = &(*link)->next, node->count++) {
        if (r->event.type == (map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return true;
        Node *key = map ? read_node(r, depth + 1) : NULL;
        if (map && (!key || !next_event(r)))
            return false;
        if (key && key->kind != NODE_TEXT)
            return node_fail(key, r->error, "a key must be a word");
        if (!(*link = read_node(r, depth + 1)))
            return false;
        (*link)->key = key;
    }
    return false;
}

/* Reads the node that starts at the current event. */
static Node *read_node(Reader *r, int depth) {
    if (r->event.type == YAML_ALIAS_EVENT)
        return read_alias(r, depth);
    /* Scalars, sequences and mappings begin with the same two members. */
    const char *anchor = (const char *)r->event.data.scalar.anchor;
    if (r->event.data.scalar.tag) {
        fail_here(r, "a scene takes no YAML tags; remove the word that starts with '!'");
        return NULL;
    }
    if (anchor && !(anchor = keep_text(r, anchor, strlen(anchor))))
        return NULL;
    Node *node = new_node(r, depth);
    const bool read = node && (r->event.type == YAML_SCALAR_EVENT ? read_scalar(r, node)
                                                                  : read_children(r, node, depth));
    return read && (!anchor || define_anchor(r, anchor, node)) ? node : NULL;
}

static bool skip_events(Reader *r, int count) {
    while (count-- > 0)
        if (!next_event(r))
            return false;
    return true;
}

static Node *read_stream(Reader *r) {
    if (!skip_events(r, 2)) /* the starts of the stream and of a document */
        return NULL;
    if (r->event.type == YAML_STREAM_END_EVENT)
        return new_node(r, 0);
    Node *root = next_event(r) ? read_node(r, 0) : NULL;
    if (!root || !skip_events(r, 2))
        return NULL;
    if (r->event.type == YAML_STREAM_END_EVENT)
        return root;
    fail_here(r, "a second YAML document starts here; a file holds one scene");
    return NULL;
}

static Node *read_text(Reader *r, const char *text, size_t size) {
    if (size > DOCUMENT_MAX_BYTES) {
        error_set(r->error, WISP_BAD_INPUT, "%s: a scene may be at most 4 MiB long", r->source);
        return NULL;
    }
    if (!yaml_parser_initialize(&r->parser)) {
        fail_here(r, "out of memory");
        return NULL;
    }
    r->text = text;
    yaml_parser_set_input_string(&r->parser, (const unsigned char *)text, size);
    Node *root = read_stream(r);
    yaml_event_delete(&r->event);
    yaml_parser_delete(&r->parser);
    tdestroy(r->anchors, keep_anchor);
    return root;
}

bool document_parse(Document *d, const char *text, size_t size, const char *source,
                    WispError *error) {
    Reader r = {.document = d, .source = source, .has_lines = true, .error = error};
    d->root = read_text(&r, text, size);
    return d->root != NULL;
}

static bool is_index(const char *word, size_t length) {
    return length > 0 && length < 7 && strspn(word, "0123456789") >= length;
}

/* The link to the child that a word of a path names, or else the empty link after the last. */
static Node **link_to(Node *node, const char *word, size_t length) {
    const long index = is_index(word, length) ? strtol(word, NULL, 10) : -1;
    Node **link = &node->first;
    for (long n = 0; *link; link = &(*link)->next, n++) {
        const char *key = (*link)->key ? (*link)->key->text : NULL;
        if (key ? strlen(key) == length && strncmp(key, word, length) == 0 : n == index)
            break;
    }
    return link;
}

const Node *node_child(const Node *map, const char *key) {
    return map && map->kind == NODE_MAP ? *link_to((Node *)map, key, strlen(key)) : NULL;
}

const Node *node_nearest(const Node *node, const char *path) {
    const size_t length = strcspn(path, ".");
    const Node *child = *link_to((Node *)node, path, length);
    if (!child)
        return node;
    return path[length] ? node_nearest(child, path + length + 1) : child;
}

static Node *append_child(Reader *r, Node *node, const char *word, size_t length, int depth) {
    const Node here = place_of(r, r->event.start_mark);
    if (node->kind == NODE_LIST &&
        (!is_index(word, length) || strtol(word, NULL, 10) != node->count)) {
        node_fail(&here, r->error,
                  "this list has no item '%.*s'; items count from 0, and %d adds one", (int)length,
                  word, node->count);
        return NULL;
    }
    Node *child = new_node(r, depth);
    if (child && node->kind == NODE_MAP) {
        if (!(child->key = new_node(r, depth)) || !(child->key->text = keep_text(r, word, length)))
            return NULL;
        child->key->kind = NODE_TEXT;
    }
    node->count += child != NULL;
    return child;
}

static Node *make_path(Reader *r, Node *node, const char *path, int depth) {
    const size_t length = strcspn(path, ".");
    if (length == 0 || node->kind == NODE_TEXT) {
        fail_here(r, length ? "the path goes on past a plain value; set that value whole"
                            : "the path has an empty part");
        return NULL;
    }
    if (node->kind == NODE_EMPTY)
        node->kind = is_index(path, length) ? NODE_LIST : NODE_MAP;
    Node **link = link_to(node, path, length);
    if (!*link && !(*link = append_child(r, node, path, length, depth + 1)))
        return NULL;
    return path[length] ? make_path(r, *link, path + length + 1, depth + 1) : *link;
}

bool document_set(Document *d, const char *path, const char *value, const char *source,
                  WispError *error) {
    Reader r = {.document = d, .source = source, .error = error};
    Node *from = read_text(&r, value, strlen(value));
    Node *to = from ? make_path(&r, d->root, path, 0) : NULL;
    if (!to)
        return false;
    from->key = to->key;
    from->next = to->next;
    *to = *from;
    return true;
}

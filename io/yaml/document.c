#include "io/yaml/document.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "io/yaml/json.h"
#include "io/yaml/merge_keys.h"
#include "io/yaml/syntax_errors.h"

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

typedef struct {
    Document *document;
    const char *source;
    bool has_lines;
    WispError *error;
    const char *text;
    size_t size, given; /* the text's bytes, and how many libyaml has consumed */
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
                  .written = "",
                  .source = r->source,
                  .line = r->has_lines ? (int)mark.line + 1 : 0,
                  .column = (int)mark.column + 1};
}

static bool fail_here(const Reader *r, const char *cause) {
    const Node here = place_of(r, r->event.start_mark);
    return node_refuse(&here, r->error, "%s", cause);
}

static char *keep_text(Reader *r, const void *text, size_t length) {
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

/* libyaml compares each %TAG directive with all earlier ones, so a file full of them takes
 * minutes. */
static bool has_many_tag_directives(const Reader *r) {
    const yaml_tag_directive_t *start = r->parser.tag_directives.start;
    return r->parser.tag_directives.top - start > 100;
}

static int read_input(void *reader, unsigned char *buffer, size_t room, size_t *size) {
    Reader *r = reader;
    *size = room < r->size - r->given ? room : r->size - r->given;
    memcpy(buffer, r->text + r->given, *size);
    r->given += *size;
    return !has_many_tag_directives(r);
}

static bool next_event(Reader *r) {
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    const SyntaxError fault =
        has_many_tag_directives(r)
            ? (SyntaxError){r->parser.mark, "a scene takes no YAML tags; remove each %TAG"}
            : syntax_error_explain(&r->parser, r->text, r->size, r->has_lines);
    const Node here = place_of(r, fault.mark);
    return node_refuse(&here, r->error, "%s", fault.cause);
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
    if ((r->document->repeated_bytes += strlen(from->text)) > DOCUMENT_MAX_BYTES) {
        fail_here(r, "the scene is past the limit of 4 MiB, with its aliases expanded");
        return NULL;
    }
    *node = *from;
    node->key = node->next = NULL;
    Node **link = &node->first;
    for (const Node *child = from->first; child; child = child->next) {
        if (!(*link = copy_node(r, child, depth + 1)))
            return NULL;
        if (child->key && !((*link)->key = copy_node(r, child->key, depth + 1)))
            return NULL;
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
    node_refuse(&here, r->error, "the alias *%.60s has no finished anchor before it", wanted.name);
    return NULL;
}

static bool read_scalar(Reader *r, Node *node) {
    const char *text = (const char *)r->event.data.scalar.value;
    if (strlen(text) != r->event.data.scalar.length)
        return fail_here(r, "this text holds a zero byte");
    const bool null = !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
    node->is_quoted = r->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->kind = null && !node->is_quoted ? NODE_EMPTY : NODE_TEXT;
    node->text = node->written = keep_text(r, text, strlen(text));
    return node->text != NULL;
}

static bool make_key(Reader *r, Node *key) {
    if (key->kind != NODE_TEXT)
        return node_refuse(key, r->error, "a key must be a word");
    char *text = keep_text(r, key->written, strlen(key->written));
    if (!text)
        return false;
    key_normalise(text);
    key->text = text;
    return true;
}

static Node *read_node(Reader *r, int depth);

static bool read_children(Reader *r, Node *node, int depth) {
    const bool map = r->event.type == YAML_MAPPING_START_EVENT;
    node->kind = map ? NODE_MAP : NODE_LIST;
    for (Node **link = &node->first; next_event(r); link = &(*link)->next, node->count++) {
        if (r->event.type == (map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return !map || node_expand_merge_key(node, r->error);
        Node *key = map ? read_node(r, depth + 1) : NULL;
        if (map && (!key || !make_key(r, key) || !next_event(r)))
            return false;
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
    while (r->event.type != YAML_STREAM_END_EVENT) { /* a closing '---' starts an empty one */
        const Node start = place_of(r, r->event.start_mark);
        if (!next_event(r))
            return NULL;
        if (r->event.type != YAML_SCALAR_EVENT || r->event.data.scalar.length > 0) {
            node_refuse(&start, r->error,
                        "a second YAML document starts here; a file holds one scene");
            return NULL;
        }
        if (!skip_events(r, 2))
            return NULL;
    }
    return root;
}

static Node *read_text(Reader *r, const char *text, size_t size) {
    if (size > DOCUMENT_MAX_BYTES) {
        error_set(r->error, WISP_BAD_INPUT, "%s: a scene may be at most 4 MiB long", r->source);
        return NULL;
    }
    char *const yaml = json_as_yaml(text, &size);
    if (!yaml || !yaml_parser_initialize(&r->parser)) {
        free(yaml);
        fail_here(r, "out of memory");
        return NULL;
    }
    r->text = yaml;
    r->size = size;
    yaml_parser_set_input(&r->parser, read_input, r);
    Node *root = read_stream(r);
    yaml_event_delete(&r->event);
    yaml_parser_delete(&r->parser);
    tdestroy(r->anchors, keep_anchor);
    free(yaml);
    return root;
}

bool document_parse(Document *d, const char *text, size_t size, const char *source,
                    WispError *error) {
    Reader r = {.document = d, .source = source, .has_lines = true, .error = error};
    d->root = read_text(&r, text, size);
    return d->root != NULL;
}

/* Returns the child that one component of a path names, and creates it if it is missing. */
static Node *child_for(Reader *r, Node *node, const char *word, size_t length, int depth) {
    Node *key = new_node(r, depth);
    if (!key || !(key->written = keep_text(r, word, length)))
        return NULL;
    key->kind = NODE_TEXT;
    if (!make_key(r, key))
        return NULL;
    Node **link = node_link(node, key->text, strlen(key->text));
    if (*link)
        return *link;
    if (node->kind == NODE_LIST && node_index(word, length) != node->count) {
        node_refuse(key, r->error,
                    "this list has no item '%s'; items count from 0, and %d adds one", key->written,
                    node->count);
        return NULL;
    }
    if (!(*link = new_node(r, depth)))
        return NULL;
    (*link)->key = node->kind == NODE_MAP ? key : NULL;
    node->count++;
    return *link;
}

static Node *make_path(Reader *r, Node *node, const char *path, int depth) {
    const size_t length = strcspn(path, ".");
    if (length == 0 || node->kind == NODE_TEXT) {
        fail_here(r, length ? "the path goes on past a plain value; set that value whole"
                            : "the path has an empty part");
        return NULL;
    }
    if (node->kind == NODE_EMPTY)
        node->kind = node_index(path, length) >= 0 ? NODE_LIST : NODE_MAP;
    Node *child = child_for(r, node, path, length, depth + 1);
    return child && path[length] ? make_path(r, child, path + length + 1, depth + 1) : child;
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

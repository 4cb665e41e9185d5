#include "io/yaml/merge_keys.h"

#include <search.h>
#include <string.h>

typedef struct {
    Node *map;
    Node **end; /* the link after its last entry that is in `keys` */
    void *keys; /* a search tree of entries */
    WispError *error;
} Merger;

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const Node *)a)->key->text, ((const Node *)b)->key->text);
}

static void keep_entry(void *entry) {
    (void)entry; /* the document owns it */
}

static bool note_new_keys(Merger *m) {
    for (; *m->end; m->end = &(*m->end)->next)
        if (!tsearch(*m->end, &m->keys, compare_keys))
            return error_set(m->error, WISP_FAILED, "the host is out of memory");
    return true;
}

/* A key that is duplicated within `from` stays duplicated, so that it is reported as usual. */
static bool take_entries(Merger *m, const Node *from) {
    if (from->kind != NODE_MAP && from->kind != NODE_EMPTY)
        return node_refuse(from, m->error,
                           "'<<' merges a section, as in '<<: *name', or a list of them, not %s",
                           node_describe(from).text);
    if (!note_new_keys(m))
        return false;
    Node **link = m->end;
    for (Node *entry = from->first; entry; entry = entry->next)
        if (!tfind(entry, &m->keys, compare_keys)) {
            *link = entry;
            link = &entry->next;
            m->map->count++;
        }
    *link = NULL;
    return true;
}

bool node_expand_merge_key(Node *map, WispError *error) {
    Node **link = node_link(map, "<<", 2);
    const Node *merge = *link;
    if (!merge)
        return true;
    *link = merge->next;
    map->count--;
    const Node *again = node_child(map, "<<");
    if (again)
        return node_refuse(again->key, error, "'<<' is repeated; merge several as '<<: [*a, *b]'");
    Merger m = {map, &map->first, NULL, error};
    bool ok = merge->kind == NODE_LIST || take_entries(&m, merge);
    for (const Node *from = merge->kind == NODE_LIST ? merge->first : NULL; ok && from;
         from = from->next)
        ok = take_entries(&m, from);
    tdestroy(m.keys, keep_entry);
    return ok;
}

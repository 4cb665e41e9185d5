#include "io/scene/unknown_keys.h"

#include <string.h>

#include "io/yaml/typos.h"

static int bracket_depth(const char *text) {
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '(') - (*text == ')');
    return depth;
}

/* Within { }, a comma ends a value, so the rest of 0,5 or of max(x, y) is parsed as keys with no
 * values. This drops such keys after an entry. The entry's own value is then rejected, for its
 * decimal comma or its open bracket. */
static void drop_comma_fragments(Node *entry, ErrorList *errors) {
    if (entry->kind != NODE_TEXT || entry->is_quoted || !entry->next)
        return;
    int depth = bracket_depth(entry->text);
    if (depth <= 0 && entry->next->kind == NODE_EMPTY &&
        typos_is_split_number(entry, entry->next->key)) {
        typos_fail_decimal_comma(entry, entry->next->key, errors);
        node_invalidate(entry);
        entry->next = entry->next->next;
    }
    for (; depth > 0 && entry->next && entry->next->kind == NODE_EMPTY &&
           entry->next->key->line == entry->line;
         entry->next = entry->next->next)
        depth += bracket_depth(entry->next->key->text);
}

/* Returns the preceding section if it accepts the unknown key, which is then indented too
 * little. */
static Node *find_intended_parent(const Key *section, Node *map, const Node *unknown) {
    Node *parent = NULL;
    for (Node *entry = map->first; entry != unknown; entry = entry->next) {
        const Key *key = key_find(section, entry->key->text);
        if (key)
            parent = key->type != KEY_LIST && key_find(key, unknown->key->text) ? entry : NULL;
    }
    return parent;
}

/* Reports an unknown key. Returns the name that it was probably meant to have, or NULL. */
static const char *report(const Key *section, Node *map, const Node *entry, ErrorList *errors) {
    const Node *name = entry->key;
    if (!typos_check_characters(name, errors))
        return NULL;
    Suggestion guess = {.word = name->text};
    char hint[256] = "; it takes";
    for (const Key *key = section->keys; key->name; key++) {
        suggestion_consider(&guess, key->name);
        text_append(hint, sizeof hint, "%s %s", key == section->keys ? "" : ",", key->name);
    }
    Node *parent = find_intended_parent(section, map, entry);
    if (parent) {
        parent->is_incomplete = true;
        text_format(hint, sizeof hint, "; did you mean to put it inside '%s'?", parent->key->text);
    } else if (strchr(name->text, ':')) {
        text_format(hint, sizeof hint, "; a ':' needs a space after it");
    } else if (guess.nearest) {
        text_format(hint, sizeof hint, "%s", suggestion_hint(&guess).text);
    }
    node_fail(name, errors, "unknown key %s in %s%s", node_describe(name).text, section->title,
              hint);
    return parent ? NULL : guess.nearest;
}

void scene_report_unknown_keys(const Key *section, Node *map, ErrorList *errors) {
    for (Node *entry = map->kind == NODE_MAP ? map->first : NULL;
         entry && !error_list_should_stop(errors); entry = entry->next) {
        if (entry->key->is_invalid || entry->is_invalid)
            continue;
        drop_comma_fragments(entry, errors);
        if (key_find(section, entry->key->text))
            continue;
        const char *meant = report(section, map, entry, errors);
        node_invalidate(entry->key);
        if (meant && !node_child(map, meant))
            entry->key->text = meant;
        else
            map->is_incomplete = true;
    }
}

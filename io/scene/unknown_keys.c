#include "io/scene/unknown_keys.h"

#include <string.h>

#include "io/yaml/typos.h"

static int bracket_depth(const char *text) {
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '(') - (*text == ')');
    return depth;
}

/* Within { }, a comma ends a value, and the rest of 0,5 or of max(x, y) becomes keys with no
 * values. Drops those that follow an entry. Its value is then refused, for that comma or for its
 * bracket. */
static void drop_spill(Node *entry, Mistakes *mistakes) {
    if (entry->kind != NODE_TEXT || entry->is_quoted || !entry->next)
        return;
    int depth = bracket_depth(entry->text);
    if (depth <= 0 && entry->next->kind == NODE_EMPTY &&
        slips_is_split_number(entry, entry->next->key)) {
        slips_fail_comma(entry, entry->next->key, mistakes);
        node_spoil(entry);
        entry->next = entry->next->next;
    }
    for (; depth > 0 && entry->next && entry->next->kind == NODE_EMPTY &&
           entry->next->key->line == entry->line;
         entry->next = entry->next->next)
        depth += bracket_depth(entry->next->key->text);
}

/* The nearest entry above that takes this key, which is then indented too little. */
static Node *find_home(const Key *section, Node *map, const Node *stray) {
    Node *home = NULL;
    for (Node *entry = map->first; entry != stray; entry = entry->next) {
        const Key *key = key_find(section, entry->key->text);
        if (key)
            home = key->type != KEY_LIST && key_find(key, stray->key->text) ? entry : NULL;
    }
    return home;
}

/* Returns the name that it was meant to have, or NULL. */
static const char *report(const Key *section, Node *map, const Node *entry, Mistakes *mistakes) {
    const Node *name = entry->key;
    if (!slips_check_characters(name, mistakes))
        return NULL;
    Guess guess = {.word = name->text};
    char hint[256] = "; it takes";
    for (const Key *key = section->keys; key->name; key++) {
        guess_offer(&guess, key->name);
        text_append(hint, sizeof hint, "%s %s", key == section->keys ? "" : ",", key->name);
    }
    Node *home = find_home(section, map, entry);
    if (home) {
        home->is_doubtful = true;
        text_format(hint, sizeof hint, "; did you mean to put it inside '%s'?", home->key->text);
    } else if (strchr(name->text, ':')) {
        text_format(hint, sizeof hint, "; a ':' needs a space after it");
    } else if (guess.nearest) {
        text_format(hint, sizeof hint, "%s", guess_hint(&guess).text);
    }
    node_fail(name, mistakes, "unknown key %s in %s%s", node_describe(name).text, section->title,
              hint);
    return home ? NULL : guess.nearest;
}

void scene_mark_strays(const Key *section, Node *map, Mistakes *mistakes) {
    for (Node *entry = map->kind == NODE_MAP ? map->first : NULL;
         entry && !mistakes_are_enough(mistakes); entry = entry->next) {
        if (entry->key->is_spoiled || entry->is_spoiled)
            continue;
        drop_spill(entry, mistakes);
        if (key_find(section, entry->key->text))
            continue;
        const char *meant = report(section, map, entry, mistakes);
        node_spoil(entry->key);
        if (meant && !node_child(map, meant))
            entry->key->text = meant;
        else
            map->is_doubtful = true;
    }
}

/* Prints the table of scene keys as docs/scenes.md has it. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "io/scene/keys.h"

static void print_value(const Key *key) {
    static const char *const names[] = {
        [KEY_NUMBER] = "number",        [KEY_COUNT] = "whole number", [KEY_VECTOR] = "vector",
        [KEY_CHOICE] = "one of",        [KEY_CHOICES] = "list from",  [KEY_SECTION] = "section",
        [KEY_SHAPE] = "shape",          [KEY_LIST] = "list",          [KEY_TEXT] = "text",
        [KEY_POINTS] = "list of [x, y]"};
    fputs(key->always_3d ? "3-vector" : names[key->type], stdout);
    for (int n = 0; key->choices && key->choices[n]; n++)
        printf("%s `%s`", n ? "," : "", key->choices[n]);
    if (key->takes_scalars)
        printf(", `%s`", ANY_SCALAR);
    if (key->variables)
        printf(", of %s", formula_variables_text(key->variables).text);
    if (key->range)
        printf(", %s", range_text(key->range).text);
    if (key->unit)
        printf(" (%s)", key->unit);
}

/* Whether the page has this key already: the keys of a shape are listed for emitters, and those of
 * a patch for sides. */
static bool is_repeat(const Key *section, const Key *key, const char *prefix) {
    return strcmp(prefix, "particles.region.") == 0 || key->is_alias ||
           (text_ends_with(prefix, ".patches.N.") && key->offset > 0 &&
            key->offset < sizeof(Side)) ||
           (strcmp(prefix, "obstacles.N.") == 0 && key >= key_find(section, "sphere") &&
            key <= key_find(section, "offset")) ||
           (strcmp(prefix, "forces.N.") == 0 && key >= key_find(section, "sphere"));
}

static void print_keys(const Key *section, const char *prefix) {
    for (const Key *key = section->keys; key->name; key++) {
        if (is_repeat(section, key, prefix))
            continue;
        printf("| `%s%s` | ", prefix, key->name);
        print_value(key);
        printf(" | %s | %s%s |\n",
               key->default_text ? key->default_text
               : key->required   ? "required"
                                 : "",
               key->help,
               key->models == SMOKE_ONLY ? " (smoke only)"
               : key->models             ? " (schroedinger only)"
                                         : "");
        const bool as_before = key > section->keys && key->keys == key[-1].keys;
        char path[128];
        text_format(path, sizeof path, "%s%s.%s", prefix, key->name,
                    key->type == KEY_LIST ? "N." : "");
        if (key->keys && !as_before)
            print_keys(key, path);
    }
}

int main(void) {
    puts("| key | value | default | meaning |\n|---|---|---|---|");
    print_keys(&scene_root, "");
    return 0;
}

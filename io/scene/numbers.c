#include "io/scene/numbers.h"

#include <string.h>

#include "base/text.h"
#include "io/scene/presence.h"

typedef struct {
    const Scene *scene;
    WispNumber *next, *end;
} Listing;

static bool is_left_out(const Scene *scene, const char *path) {
    static const char *const patterns[] = {
        "domain.size", "domain.origin",     "time",        "solver",
        "probes",      "output.statistics", "view.camera", "scalars.fuel.ambient",
        "view.slice",  "view.shutter"};
    bool is_left = (scene->grid.dimensions == 2 && text_ends_with(path, ".axis")) ||
                   (strcmp(path, "view.flame") == 0 && !scene_burns(scene)) ||
                   (strcmp(path, "view.obstacles") == 0 && scene->obstacles.count == 0) ||
                   (strcmp(path, "view.particles") == 0 && scene->particles.count <= 0);
    for (int n = 0; n < COUNT_OF(patterns); n++)
        is_left |= strcmp(patterns[n], path) == 0;
    return is_left;
}

/* A number of the view that is not set has a value that the viewer chooses. */
static void add_numbers(Listing *l, const Key *key, const double *values, const char *path) {
    const Formula **formulas = key_formulas(key, values);
    const bool is_vector = key->type == KEY_VECTOR, is_view = strncmp(path, "view.", 5) == 0;
    for (int n = 0; n < key_components(key, l->scene->grid.dimensions) && l->next < l->end; n++) {
        if ((formulas && formulas[n]) || (isnan(values[n]) && (is_vector || !is_view)) ||
            strlen(path) + 3 > sizeof l->next->key)
            continue;
        WispNumber *number = l->next++;
        *number = (WispNumber){.value = values[n],
                               .low = key->range ? key->range->low : -(double)INFINITY,
                               .high = key->range ? key->range->high : (double)INFINITY,
                               .is_position = is_vector && key->unit &&
                                              strcmp(key->unit, "m") == 0 && !key->range};
        if (key->range && key->range->open)
            number->low = nextafter(number->low, (double)INFINITY);
        text_format(number->key, sizeof number->key, is_vector ? "%s.%d" : "%s", path, n);
        text_format(number->unit, sizeof number->unit, "%s", key->unit ? key->unit : "");
    }
}

static void add_section(Listing *l, const Key *section, const char *value, const char *path);

static void add_key(Listing *l, const Key *key, const char *value, const char *path) {
    if (key->type == KEY_NUMBER || key->type == KEY_VECTOR)
        add_numbers(l, key, (const double *)value, path);
    else if (key->type == KEY_LIST)
        for (int n = 0; n < ((const SceneList *)value)->count; n++) {
            char item[256];
            text_format(item, sizeof item, "%s.%d", path, n);
            add_section(l, key,
                        (const char *)((const SceneList *)value)->items + n * key->item_bytes,
                        item);
        }
    else if (key->keys && (key_is_set(key, value) || strcmp(path, "view.flame") == 0))
        add_section(l, key, value, path);
}

static void add_section(Listing *l, const Key *section, const char *value, const char *path) {
    for (const Key *key = section->keys; key->name; key++) {
        char longer[256];
        text_format(longer, sizeof longer, "%s%s%s", path, *path ? "." : "", key->name);
        if (key_is_for(key, l->scene->model) && !key->is_alias && !is_left_out(l->scene, longer))
            add_key(l, key, value + key->offset, longer);
    }
}

int scene_list_numbers(const Scene *scene, WispNumber *list, int capacity) {
    Listing l = {scene, list, list + capacity};
    add_section(&l, scene->keys, (const char *)scene, "");
    return (int)(l.next - list);
}

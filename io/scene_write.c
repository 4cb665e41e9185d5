#include "io/scene_write.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "io/scene_keys.h"

typedef struct {
    FILE *out;
    int dimensions;
} Writer;

static bool is_set(const Key *key, const char *value) {
    switch (key->type) {
    case KEY_NUMBER:
    case KEY_VECTOR:
        return !isnan(*(const double *)value);
    case KEY_SHAPE:
        return ((const Shape *)value)->kind == (int)key->shape;
    case KEY_LIST:
        return ((const SceneList *)value)->count > 0;
    case KEY_SECTION:
        for (const Key *inner = key->keys; inner->name; inner++)
            if (is_set(inner, value + inner->offset))
                return true;
        return false;
    default:
        return *(const int *)value != SCENE_UNSET;
    }
}

static void write_vector(const Writer *w, const double *vector) {
    for (int axis = 0; axis < w->dimensions; axis++)
        fprintf(w->out, "%s%s", axis ? ", " : " [", text_of_number(vector[axis]).text);
    fputs("]\n", w->out);
}

static void write_choices(const Writer *w, const Key *key, int bits) {
    fputs(" [", w->out);
    for (int n = 0; key->choices[n]; n++)
        if (bits >> n & 1)
            fprintf(w->out, "%s%s", key->choices[n], bits >> (n + 1) ? ", " : "");
    fputs("]\n", w->out);
}

static void write_section(const Writer *w, const Key *section, const char *value, int indent,
                          bool item);

static void write_value(const Writer *w, const Key *key, const char *value, int indent) {
    if (key->keys)
        fputc('\n', w->out);
    switch (key->type) {
    case KEY_NUMBER:
        fprintf(w->out, " %s\n", text_of_number(*(const double *)value).text);
        break;
    case KEY_COUNT:
        fprintf(w->out, " %d\n", *(const int *)value);
        break;
    case KEY_VECTOR:
        write_vector(w, (const double *)value);
        break;
    case KEY_CHOICE:
        fprintf(w->out, " %s\n", key->choices[*(const int *)value]);
        break;
    case KEY_CHOICES:
        write_choices(w, key, *(const int *)value);
        break;
    case KEY_SECTION:
    case KEY_SHAPE:
        write_section(w, key, value, indent + 2, false);
        break;
    case KEY_LIST:
        for (int n = 0; n < ((const SceneList *)value)->count; n++) {
            const char *items = ((const SceneList *)value)->items;
            write_section(w, key, items + n * key->item_bytes, indent + 4, true);
        }
    }
}

/* The first key of a list's item carries the dash. */
static void write_section(const Writer *w, const Key *section, const char *value, int indent,
                          bool item) {
    for (const Key *key = section->keys; key && key->name; key++) {
        const bool set = is_set(key, value + key->offset);
        if (!set && !key->fallback)
            continue;
        fprintf(w->out, "%*s%s:", indent, item ? "- " : "", key->name);
        item = false;
        if (set)
            write_value(w, key, value + key->offset, indent);
        else
            fprintf(w->out, " %s\n", key->fallback);
    }
}

char *scene_to_yaml(const Scene *scene, WispError *error) {
    char *text = NULL;
    size_t size;
    const Writer w = {open_memstream(&text, &size), scene->grid.dimensions};
    if (w.out)
        write_section(&w, &scene_root, (const char *)scene, 0, false);
    if (w.out && fclose(w.out) == 0)
        return text;
    free(text);
    error_set(error, WISP_FAILED, "the host is out of memory");
    return NULL;
}

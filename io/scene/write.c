#include "io/scene/write.h"

#include <stdio.h>
#include <stdlib.h>
#include <yaml.h>

#include "base/text.h"
#include "io/scene/presence.h"

typedef struct {
    FILE *out;
    int dimensions, model;
    WispError *error;
} Writer;

/* A formula holds nothing that needs escaping. */
static void write_numbers(const Writer *w, const Key *key, const double *value) {
    const Formula **formulas = key_formulas(key, value);
    const bool list = key->type == KEY_VECTOR;
    for (int n = 0; n < key_components(key, w->dimensions); n++) {
        fputs(n ? ", " : list ? " [" : " ", w->out);
        if (formulas && formulas[n])
            fprintf(w->out, formulas[n]->text[0] == '{' ? "%s" : "\"%s\"", formulas[n]->text);
        else
            fputs(text_of_number(value[n]).text, w->out);
    }
    fputs(list ? "]\n" : "\n", w->out);
}

/* Quotes the text, so that a name such as 12 or null stays a string. libyaml does the escaping. */
static void write_text(const Writer *w, const char *text) {
    yaml_emitter_t emitter;
    yaml_event_t e;
    fputc(' ', w->out);
    bool ok = yaml_emitter_initialize(&emitter);
    if (ok) {
        yaml_emitter_set_output_file(&emitter, w->out);
        yaml_emitter_set_unicode(&emitter, true);
        yaml_emitter_set_width(&emitter, -1);
        ok = yaml_stream_start_event_initialize(&e, YAML_UTF8_ENCODING) &&
             yaml_emitter_emit(&emitter, &e) &&
             yaml_document_start_event_initialize(&e, NULL, NULL, NULL, true) &&
             yaml_emitter_emit(&emitter, &e) &&
             yaml_scalar_event_initialize(&e, NULL, NULL, (const yaml_char_t *)text, -1, true, true,
                                          YAML_DOUBLE_QUOTED_SCALAR_STYLE) &&
             yaml_emitter_emit(&emitter, &e) && yaml_document_end_event_initialize(&e, true) &&
             yaml_emitter_emit(&emitter, &e);
        yaml_emitter_delete(&emitter);
    }
    if (!ok)
        error_set(w->error, WISP_BAD_INPUT, "%s: a scene cannot hold a path that is not UTF-8",
                  text);
}

static void write_choices(const Writer *w, const Key *key, uint64_t bits) {
    fputs(" [", w->out);
    for (int n = 0; key->choices[n]; n++)
        if (bits >> n & 1)
            fprintf(w->out, "%s%s", key->choices[n], bits >> (n + 1) ? ", " : "");
    fputs("]\n", w->out);
}

static void write_points(const Writer *w, const SceneList *points) {
    const double *x = points->items;
    for (int n = 0; n < points->count; n++, x += 2)
        fprintf(w->out, "%s[%s, %s]", n ? ", " : " [", text_of_number(x[0]).text,
                text_of_number(x[1]).text);
    fputs("]\n", w->out);
}

static void write_section(const Writer *w, const Key *section, const char *value, int indent,
                          bool item);

static void write_value(const Writer *w, const Key *key, const char *value, int indent) {
    if (key->keys)
        fputc('\n', w->out);
    switch (key->type) {
    case KEY_NUMBER:
    case KEY_VECTOR:
        write_numbers(w, key, (const double *)value);
        break;
    case KEY_COUNT:
        fprintf(w->out, " %d\n", *(const int *)value);
        break;
    case KEY_TEXT:
        write_text(w, *(const char *const *)value);
        break;
    case KEY_CHOICE:
        fprintf(w->out, " %s\n", key->choices[*(const int *)value]);
        break;
    case KEY_CHOICES:
        write_choices(w, key, key_bits(key, value));
        break;
    case KEY_POINTS:
        write_points(w, (const SceneList *)value);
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
        const bool set = key_is_set(key, value + key->offset);
        if ((!set && !key->default_text) || !key_is_for(key, w->model))
            continue;
        fprintf(w->out, "%*s%s:", indent, item ? "- " : "", key->name);
        item = false;
        if (set)
            write_value(w, key, value + key->offset, indent);
        else
            fprintf(w->out, " %s\n", key->default_text);
    }
}

char *scene_to_yaml(const Scene *scene, WispError *error) {
    char *text = NULL;
    size_t size;
    WispError cause = {0};
    const Writer w = {open_memstream(&text, &size), scene->grid.dimensions, scene->model, &cause};
    if (w.out)
        write_section(&w, scene->keys, (const char *)scene, 0, false);
    if (!w.out || fclose(w.out) != 0)
        error_set(&cause, WISP_FAILED, "the host is out of memory");
    if (error_pass(error, &cause))
        return text;
    free(text);
    return NULL;
}

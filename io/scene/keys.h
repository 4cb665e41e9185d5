/* The table of scene keys. It drives the parser, the YAML writer, the JSON Schema and the reference
 * in docs/scenes.md. */
#ifndef WISP_IO_SCENE_KEYS_H
#define WISP_IO_SCENE_KEYS_H

#include <stddef.h>

#include "io/formula/scan.h"
#include "physics/scene_scalars.h"

enum { SCENE_MAX_NAME = 200 }; /* bytes in the name of an obstacle or a probe */

typedef enum {
    KEY_NUMBER,  /* double; with `variables`, a Quantity */
    KEY_COUNT,   /* int */
    KEY_VECTOR,  /* double[3], of which a 2D scene gives two; or likewise a VectorQuantity */
    KEY_TEXT,    /* const char *, or NULL */
    KEY_CHOICE,  /* int: an index into `choices` */
    KEY_CHOICES, /* a bit for each of `choices`; see key_bits */
    KEY_POINTS,  /* SceneList of double[2] */
    KEY_SECTION, /* more keys */
    KEY_SHAPE,   /* a section that fills a Shape, and sets its kind */
    KEY_LIST,    /* SceneList of sections */
} KeyType;

typedef struct {
    double low, high;
    bool open; /* the bounds are excluded */
} Range;

extern const Range positive, not_negative;

ShortText range_text(const Range *range); /* "above 0" */

enum { SMOKE_ONLY = 1 << MODEL_SMOKE, SCHROEDINGER_ONLY = 1 << MODEL_SCHROEDINGER };

typedef struct Key Key;
struct Key {
    const char *name; /* NULL ends a table */
    size_t offset;    /* of the value, relative to that of the enclosing section */
    const char *unit;
    const char *default_text;  /* as YAML; with NULL or "auto" the value stays unset */
    const char *first_default; /* the default of the first release, if that was another */
    const Range *range;        /* NULL: any finite number */
    const char *const *choices;
    const char *help;
    const Key *keys;   /* of a section, a shape or a list's items */
    const char *title; /* what messages call the section: "a sphere" */
    size_t bytes, item_bytes;
    size_t stride; /* between the values of successive scalars, if each has one */
    KeyType type;
    ShapeKind shape;
    int variables; /* those that its formulas may use: USES_SPACE, USES_TIME */
    int models;    /* a bit for each ModelKind that accepts the key; 0 for all */
    bool required;
    bool always_3d;      /* a vector that has three components in a 2D scene too */
    bool shorthand;      /* a section may be given as the value of its first key alone */
    bool takes_scalars;  /* the named scalars follow its choices */
    bool runs_on_engine; /* its formulas are compiled for that */
    bool is_alias;       /* another place for a key under `scalars` */
};

/* In the tables, a key of this name stands for each named scalar. */
#define ANY_SCALAR "SCALAR"

#define KEY(key, kind, Record, member, ...)                                \
    {                                                                      \
        .name = (key), .type = (kind), .offset = offsetof(Record, member), \
        .bytes = sizeof((Record *)0)->member, __VA_ARGS__                  \
    }
#define SECTION(key, table, ...) \
    { .name = (key), .type = KEY_SECTION, .keys = (table), .title = (key), .help = __VA_ARGS__ }

/* The key of that name in a section, or NULL. */
const Key *key_find(const Key *section, const char *name);

/* For a number or a vector, these return its number of components, and its array of formulas. That
 * is NULL if the key allows none. */
int key_components(const Key *key, int dimensions);
const Formula **key_formulas(const Key *key, const void *value);

/* Returns a component of the key's default, or NaN if it has none. A single number applies to every
 * component. */
double key_default(const Key *key, int component);

/* The value of a list of choices, which is an int or a uint64_t; NO_CHOICES if it is left out. */
static inline uint64_t key_bits(const Key *key, const void *value) {
    return key->bytes == sizeof(int) ? (uint64_t) * (const int *)value : *(const uint64_t *)value;
}

static inline void key_set_bits(const Key *key, void *value, uint64_t bits) {
    if (key->bytes == sizeof(int))
        *(int *)value = (int)bits;
    else
        *(uint64_t *)value = bits;
}

static inline bool key_is_for(const Key *key, int model) {
    return !key->models || key->models >> model & 1;
}

static inline bool output_has_particles(const Scene *scene) {
    return scene->output.fields >> WISP_FIELD_COUNT & 1;
}

/* The keys that determine the grid, for node_is_valid_at. */
#define GRID_KEYS "domain.size domain.origin domain.resolution"

/* The section that is the whole Scene. A scene is read by its own copy, Scene.keys. */
extern const Key scene_root;

extern const char *const truths[];
extern const char *const model_names[]; /* by ModelKind */
extern const char *const side_names[3][2];
extern const char *const side_types[]; /* by SideType */

#endif

/* The one table of scene keys. Reading a scene, writing it back and its reference follow it. */
#ifndef WISP_IO_SCENE_KEYS_H
#define WISP_IO_SCENE_KEYS_H

#include <stddef.h>

#include "base/text.h"
#include "physics/scene.h"

typedef enum {
    KEY_NUMBER,  /* double */
    KEY_COUNT,   /* int */
    KEY_VECTOR,  /* double[3], of which a 2D scene gives two */
    KEY_CHOICE,  /* int: an index into `choices` */
    KEY_CHOICES, /* int: a bit for each of `choices` */
    KEY_SECTION, /* more keys */
    KEY_SHAPE,   /* a section that fills a Shape, and sets its kind */
    KEY_LIST,    /* SceneList of sections */
} KeyType;

typedef struct {
    double low, high;
    bool open; /* the ends themselves are out */
} Range;

Phrase range_text(const Range *range); /* "above 0" */

typedef struct Key Key;
struct Key {
    const char *name; /* NULL ends a table */
    size_t offset;    /* from where the section's own offset leads */
    const char *unit;
    const char *fallback; /* the default, as text; with NULL or "auto" the value stays unset */
    const Range *range;   /* NULL: any finite number */
    const char *const *choices;
    const char *help;
    const Key *keys;   /* of a section, a shape or a list's items */
    const char *title; /* of those, in messages: "a sphere" */
    size_t item_bytes;
    KeyType type;
    ShapeKind shape;
    bool required;
    bool shorthand; /* a section may be given as the value of its first key alone */
};

/* The section that is the whole Scene. */
extern const Key scene_root;

extern const char *const side_names[3][2];

#endif

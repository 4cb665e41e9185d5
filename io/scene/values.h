/* Binds the value of a leaf key: a number, a vector, a text or a choice. */
#ifndef WISP_IO_SCENE_VALUES_H
#define WISP_IO_SCENE_VALUES_H

#include "io/scene/keys.h"
#include "io/scene/warnings.h"
#include "io/yaml/errors.h"

/* The state of scene_bind. The dimensions and the model decide which values are allowed. If an
 * error leaves either unknown, a value is accepted if any choice of it would allow that. */
typedef struct {
    Scene *scene;
    const Node *size; /* domain.size, if it is given */
    int dimensions, model;
    bool knows_dimensions, knows_model;
    Warnings *warnings;
    ErrorList *errors;
} Binder;

/* Converts `node` and stores the result in `value`. Returns whether the result is valid. */
bool bind_value(Binder *b, const Key *key, const Node *node, void *value);

/* Stores the default of a key of any type. */
void bind_default(Binder *b, const Key *key, void *value);

#endif

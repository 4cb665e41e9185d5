/* Reading the value of one key that holds no keys: a number, a vector, a text or a choice. */
#ifndef WISP_IO_SCENE_VALUES_H
#define WISP_IO_SCENE_VALUES_H

#include "io/scene/keys.h"
#include "io/scene/warnings.h"
#include "io/yaml/errors.h"

/* The dimensions and the model say what other keys may hold. While a mistake hides either, a key
 * may hold what any would take. */
typedef struct {
    Scene *scene;
    const Node *size; /* domain.size, if it is given */
    int dimensions, model;
    bool knows_dimensions, knows_model;
    Warnings *warnings;
    ErrorList *errors;
} Binder;

/* `value` is where the key's value goes, and `node` is what the scene gives for it. Returns whether
 * the value can be relied on. */
bool bind_value(Binder *b, const Key *key, const Node *node, void *value);

/* The value of any key that the scene leaves out. */
void bind_default(Binder *b, const Key *key, void *value);

#endif

/* Whether a loaded scene has a value for a key. */
#ifndef WISP_IO_SCENE_PRESENCE_H
#define WISP_IO_SCENE_PRESENCE_H

#include "io/scene/keys.h"

/* `value` is the place of the key's value. A section is set if all its required keys are, and at
 * least one. */
bool key_is_set(const Key *key, const char *value);

#endif

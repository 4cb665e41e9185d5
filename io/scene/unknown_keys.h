/* Reports unknown keys, with a suggestion of what was meant. */
#ifndef WISP_IO_SCENE_UNKNOWN_KEYS_H
#define WISP_IO_SCENE_UNKNOWN_KEYS_H

#include "io/scene/keys.h"
#include "io/yaml/errors.h"

/* Reports each unknown key of a map, and marks it invalid. A misspelt key is renamed to the right
 * one, so that this is not also reported as missing. A key with no close match marks the map as
 * incomplete. Calling this again has no effect. */
void scene_report_unknown_keys(const Key *section, Node *map, ErrorList *errors);

#endif

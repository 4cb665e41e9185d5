/* Keys that their section does not take, and what each was meant to be. */
#ifndef WISP_IO_SCENE_UNKNOWN_KEYS_H
#define WISP_IO_SCENE_UNKNOWN_KEYS_H

#include "io/scene/keys.h"
#include "io/yaml/errors.h"

/* Reports and spoils each such key of a map. A misspelt one takes its right name, so that it is
 * not missed as well; any other leaves the map doubtful. A second call adds nothing. */
void scene_report_unknown_keys(const Key *section, Node *map, ErrorList *errors);

#endif

/* YAML's merge key, `<<`. */
#ifndef WISP_IO_YAML_MERGE_KEYS_H
#define WISP_IO_YAML_MERGE_KEYS_H

#include "io/yaml/node.h"

/* Replaces a map's `<<` by the entries of the map, or the list of maps, that it holds. The map's
 * own keys take precedence, and then those of earlier maps in the list. */
bool node_expand_merge_key(Node *map, WispError *error);

#endif

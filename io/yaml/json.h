/* Adapts JSON for libyaml, which reads YAML 1.1. JSON is a subset only of YAML 1.2. */
#ifndef WISP_IO_YAML_JSON_H
#define WISP_IO_YAML_JSON_H

#include <stddef.h>

/* Copies YAML or JSON, with its lines and its encoding, and respells what libyaml would refuse or
 * misread:
 * - in double quotes, surrogate pairs of escapes, and raw characters that YAML 1.1 forbids or takes
 *   as line breaks;
 * - in a text that starts as JSON does, tabs between values, and space between a key and its colon.
 * Updates `size`. The caller frees the copy, which is NULL if memory is short. */
char *json_as_yaml(const char *text, size_t *size);

#endif

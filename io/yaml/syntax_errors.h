/* Turns libyaml's parse errors into messages that name the likely cause. */
#ifndef WISP_IO_YAML_SYNTAX_ERRORS_H
#define WISP_IO_YAML_SYNTAX_ERRORS_H

#include <yaml.h>

#include "io/yaml/node.h"

typedef struct {
    yaml_mark_t mark;
    char cause[256];
} SyntaxError;

/* Explains why `parser` failed on `text`. */
SyntaxError syntax_error_explain(const yaml_parser_t *parser, const char *text, size_t size,
                                 bool has_lines);

#endif

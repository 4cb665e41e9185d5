/* Iterates over the characters of a text, in the encodings that libyaml reads. */
#ifndef WISP_IO_YAML_CURSOR_H
#define WISP_IO_YAML_CURSOR_H

#include <stdbool.h>
#include <yaml.h>

typedef struct {
    const unsigned char *at, *end;
    yaml_encoding_t encoding;
    yaml_mark_t mark; /* of the next character, for a caller that counts lines */
} Cursor;

static inline bool cursor_is_utf16(const Cursor *c) {
    return c->encoding == YAML_UTF16LE_ENCODING || c->encoding == YAML_UTF16BE_ENCODING;
}

/* Consumes the next character, which must exist, and returns its code point. It does not validate,
 * and for a UTF-16 surrogate pair it returns the first half. */
int cursor_decode(Cursor *c);

#endif

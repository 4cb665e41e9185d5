/* The parser of each mesh format, and their helpers. Errors are recorded in the builder's
 * reader. */
#ifndef WISP_IO_MESH_FORMATS_H
#define WISP_IO_MESH_FORMATS_H

#include <string.h>

#include "io/bits.h"
#include "io/mesh/builder.h"

void obj_read(MeshBuilder *b, char *first_line);
void stl_read_binary(MeshBuilder *b);

/* These two start after the first line. */
void stl_read_text(MeshBuilder *b);
void ply_read(MeshBuilder *b);

static inline size_t word_length(const char *text) {
    return strcspn(text, "\r\n" BLANKS);
}

static inline const char *skip_word(const char *text) {
    return skip_blanks(text + word_length(text));
}

/* Consumes `word` if it comes next, ignoring case. Give `word` in lower case. */
static inline bool take_word(const char **text, const char *word) {
    const bool found = text_is_word(*text, word_length(*text), word);
    if (found)
        *text = skip_word(*text);
    return found;
}

static inline ShortText quote_word(const char *text) {
    return excerpt(text, word_length(text));
}

#endif

/* Reads lines, numbers or bytes from a file or a pipe, gzipped or not. Errors name the line. */
#ifndef WISP_IO_READER_H
#define WISP_IO_READER_H

#include "base/text.h"

/* A growable buffer, so that memory follows what a file holds rather than what it claims.
 * Initialise it to {0}, and free `data`. */
typedef struct {
    void *data;
    size_t size, capacity; /* bytes */
} Buffer;

/* The first error is sticky. After it, reads behave as at the end of the file. */
typedef struct {
    const char *name;
    int64_t line;     /* the last one read, from 1; messages leave it out while it is 0 */
    WispNotes *notes; /* may be NULL */
    WispError error;
    struct gzFile_s *file;
    Buffer window; /* unconsumed input from offset `next` on, followed by a NUL */
    size_t next;
} Reader;

bool reader_open(Reader *r, const char *name, WispNotes *notes);
bool reader_open_memory(Reader *r, const char *name, const void *bytes, size_t size,
                        WispNotes *notes);
bool reader_close(Reader *r, WispError *error); /* reports the sticky error, if any */

/* These record an error or a note, prefixed by "name:line: ". reader_fail sets WISP_BAD_INPUT, and
 * returns false. */
bool reader_fail(Reader *r, const char *format, ...) PRINTF_LIKE(2, 3);
void reader_note(Reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool reader_ok(const Reader *r) {
    return r->error.status == WISP_OK;
}

/* Lengthens the buffer and returns the new part, or fails with NULL if memory is short. */
void *reader_extend(Reader *r, Buffer *buffer, size_t size);

/* Returns whether the unread input starts with `magic`, without consuming it. */
bool reader_starts_with(Reader *r, const char *magic);

/* Copies up to `size` of the next bytes, which stay unread. Returns how many. */
size_t reader_peek(Reader *r, void *bytes, size_t size);

/* Reads up to `size` bytes, and returns how many. That is fewer only at the end of the file. */
size_t reader_bytes(Reader *r, void *bytes, size_t size);

/* Returns the next non-blank line, without its indentation, byte-order mark or line ending (LF,
 * CRLF or CR). The caller may modify it until the next read. Returns NULL at the end. */
char *reader_line(Reader *r);

/* Each parses one word from `*text` and skips the blanks after it. On failure the message quotes
 * the word and calls it `what`, such as "the row". Numbers must be finite, and integers have at
 * most 53 bits. */
bool reader_number(Reader *r, const char **text, const char *what, double *number);
bool reader_integer(Reader *r, const char **text, const char *what, int64_t least, int64_t most,
                    int64_t *integer);

/* Shortens a piece of a file so that a message can quote it. */
ShortText excerpt(const char *text, size_t length);

#define BLANKS " \t"

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline const char *skip_blanks(const char *text) {
    while (is_blank(*text))
        text++;
    return text;
}

#endif

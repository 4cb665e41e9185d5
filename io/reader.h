/* A file or a pipe, gzipped or not, read as lines, numbers or bytes, with errors that say where. */
#ifndef WISP_IO_READER_H
#define WISP_IO_READER_H

#include "base/text.h"

/* Memory that grows with what a file holds, not with what it claims. Start it as {0}, and free
 * `data`. */
typedef struct {
    void *data;
    size_t size, capacity; /* bytes */
} Buffer;

/* The first failure sticks, and the file then seems to end. */
typedef struct {
    const char *name;
    int64_t line;     /* the last one read, from 1; messages leave it out while it is 0 */
    WispNotes *notes; /* may be NULL */
    WispError error;
    struct gzFile_s *file;
    Buffer window; /* holds what is read but not yet taken, from `next` on, and then a NUL */
    size_t next;
} Reader;

bool reader_open(Reader *r, const char *name, WispNotes *notes);
bool reader_open_memory(Reader *r, const char *name, const void *bytes, size_t size,
                        WispNotes *notes);
bool reader_close(Reader *r, WispError *error); /* passes on the failure, if there was one */

/* Both put "name:line: " first. A failure is WISP_BAD_INPUT, and returns false. */
bool reader_fail(Reader *r, const char *format, ...) PRINTF_LIKE(2, 3);
void reader_note(Reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool reader_ok(const Reader *r) {
    return r->error.status == WISP_OK;
}

/* Lengthens the buffer and returns the new part, or fails with NULL if memory is short. */
void *reader_extend(Reader *r, Buffer *buffer, size_t size);

/* Whether these bytes come next. They stay unread. */
bool reader_sees(Reader *r, const char *magic);

/* Copies up to `size` of the next bytes, which stay unread. Returns how many. */
size_t reader_peek(Reader *r, void *bytes, size_t size);

/* Returns how many it gave, which is fewer only at the end. */
size_t reader_bytes(Reader *r, void *bytes, size_t size);

/* The next line that is not blank, less its indentation, its byte-order mark and its LF, CRLF or
 * CR. It is the caller's to change until the next read. NULL at the end. */
char *reader_line(Reader *r);

/* Each takes a word from `*text`, and the blanks after it, or fails saying what stands there.
 * `what` names it: "the row". Numbers are finite; integers have at most 53 bits. */
bool reader_number(Reader *r, const char **text, const char *what, double *number);
bool reader_integer(Reader *r, const char **text, const char *what, int64_t least, int64_t most,
                    int64_t *integer);

/* The start of a piece of a file, fit to be quoted in a message. */
Phrase excerpt(const char *text, size_t length);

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

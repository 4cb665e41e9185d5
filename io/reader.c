#include "io/reader.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/platform.h"
#include "base/system.h"
#include "io/decimal.h"

enum { CHUNK = 1 << 16 };

static void describe(const Reader *r, WispError *to, const char *format, va_list arguments) {
    char place[1024];
    text_format(place, sizeof place, r->line ? "%s:%lld" : "%s", r->name, (long long)r->line);
    error_set_at(to, WISP_BAD_INPUT, place, format, arguments);
}

bool reader_fail(Reader *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(r, &r->error, format, arguments);
    va_end(arguments);
    return false;
}

void reader_note(Reader *r, const char *format, ...) {
    WispError note = {0};
    va_list arguments;
    va_start(arguments, format);
    describe(r, &note, format, arguments);
    va_end(arguments);
    if (r->notes)
        text_append(r->notes->text, sizeof r->notes->text, "%s\n", note.message);
}

void *reader_extend(Reader *r, Buffer *buffer, size_t size) {
    const size_t needed = buffer->size + size;
    if (needed > buffer->capacity) {
        const size_t capacity = needed + needed / 2;
        const bool fits =
            capacity < 1 << 24 || (int64_t)(capacity - buffer->capacity) < host_free_bytes();
        void *const data = fits ? realloc(buffer->data, capacity) : NULL;
        if (!data) {
            reader_fail(r, "the file does not fit in the free memory, after %s of it",
                        text_of_bytes((double)buffer->size).text);
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    buffer->size = needed;
    return (char *)buffer->data + needed - size;
}

static char *unread(const Reader *r) {
    return (char *)r->window.data + r->next;
}

static size_t unread_size(const Reader *r) {
    return r->window.size - r->next;
}

/* Discards the consumed input, and reads more. Returns whether there was any. */
static bool refill(Reader *r) {
    if (!reader_ok(r))
        return false;
    if (r->next > 0)
        memmove(r->window.data, unread(r), unread_size(r));
    r->window.size -= r->next;
    r->next = 0;
    char *const room = reader_extend(r, &r->window, CHUNK + 1);
    if (!room)
        return false;
    int count = gzread(r->file, room, CHUNK), status;
    gzerror(r->file, &status);
    if (status == Z_ERRNO)
        reader_fail(r, "cannot read it: %s", strerror(errno));
    else if (status != Z_OK)
        reader_fail(r, "the gzip data is %s; fetch or compress the file again",
                    status == Z_BUF_ERROR ? "cut short" : "damaged");
    count = reader_ok(r) ? count : 0;
    room[count] = '\0';
    r->window.size -= (size_t)(CHUNK + 1 - count);
    return count > 0;
}

static bool start(Reader *r, const char *name, gzFile file, WispNotes *notes) {
    *r = (Reader){.name = name, .notes = notes, .file = file};
    if (!r->file)
        return reader_fail(r, "cannot open it: %s", strerror(errno));
    refill(r);
    return reader_ok(r);
}

bool reader_open(Reader *r, const char *name, WispNotes *notes) {
    return start(r, name, gzopen(name, "rbe"), notes);
}

/* zlib detects gzip only when it reads a file, so the bytes are copied to an anonymous one. */
bool reader_open_memory(Reader *r, const char *name, const void *bytes, size_t size,
                        WispNotes *notes) {
    const int copy = platform_anonymous_file("wisp");
    size_t done = 0;
    for (ssize_t part = 1; copy >= 0 && done < size && part > 0; done += part > 0 ? part : 0)
        part = pwrite(copy, (const char *)bytes + done, size - done, (off_t)done);
    gzFile file = copy >= 0 && done == size ? gzdopen(copy, "rb") : NULL;
    if (!file && copy >= 0)
        close(copy);
    return start(r, name, file, notes);
}

bool reader_close(Reader *r, WispError *error) {
    gzclose(r->file);
    free(r->window.data);
    return error_pass(error, &r->error);
}

bool reader_starts_with(Reader *r, const char *magic) {
    if (unread_size(r) < strlen(magic))
        refill(r);
    return reader_ok(r) && strncmp(unread(r), magic, strlen(magic)) == 0;
}

size_t reader_peek(Reader *r, void *bytes, size_t size) {
    while (unread_size(r) < size && refill(r))
        continue;
    const size_t given = size < unread_size(r) ? size : unread_size(r);
    if (given > 0)
        memcpy(bytes, unread(r), given);
    return given;
}

size_t reader_bytes(Reader *r, void *bytes, size_t size) {
    size_t given = 0;
    while (given < size && reader_ok(r) && (unread_size(r) > 0 || refill(r))) {
        const size_t part = size - given < unread_size(r) ? size - given : unread_size(r);
        memcpy((char *)bytes + given, unread(r), part);
        r->next += part;
        given += part;
    }
    return given;
}

/* Reads until the window holds the line's end and the byte after it, which may be CRLF's LF. */
static size_t line_length(Reader *r) {
    size_t length = 0;
    do
        length += strcspn(unread(r) + length, "\r\n");
    while (length + 1 >= unread_size(r) && refill(r));
    return length;
}

static char *any_line(Reader *r) {
    const size_t length = reader_ok(r) ? line_length(r) : 0;
    if (!reader_ok(r) || unread_size(r) == 0)
        return NULL;
    char *const line = unread(r), *const end = line + length;
    r->line++;
    if (*end == '\0' && length < unread_size(r)) {
        const bool is_wide = strncmp(line, "\xff\xfe", 2) == 0 || strncmp(line, "\xfe\xff", 2) == 0;
        reader_fail(r, is_wide ? "this text is in UTF-16; save it as UTF-8"
                               : "a zero byte: the file is damaged, or is not in a known format");
        return NULL;
    }
    r->next += length + (*end != '\0') + (*end == '\r' && end[1] == '\n');
    *end = '\0';
    return *line == '\xef' && strncmp(line, "\xef\xbb\xbf", 3) == 0 ? line + 3 : line;
}

char *reader_line(Reader *r) {
    for (char *line; (line = any_line(r));) {
        line += skip_blanks(line) - line;
        if (*line)
            return line;
    }
    return NULL;
}

ShortText excerpt(const char *text, size_t length) {
    size_t shown = length < 40 ? length : 40;
    while (shown > 0 && shown < length && (text[shown] & 0xc0) == 0x80) /* within a character */
        shown--;
    ShortText phrase;
    text_format(phrase.text, sizeof phrase.text, "%.*s%s", (int)shown, text,
                shown < length ? "…" : "");
    return phrase;
}

static bool refuse_word(Reader *r, const char *word, const char *what) {
    if (!*word)
        return reader_fail(r, "the line ends before %s", what);
    const ShortText shown = excerpt(word, strcspn(word, BLANKS));
    return reader_fail(r, "%s is '%s', which is not a finite number%s", what, shown.text,
                       strchr(shown.text, ',') ? "; this format takes no commas" : "");
}

bool reader_number(Reader *r, const char **text, const char *what, double *number) {
    const char *const end = decimal_scan(*text, false, number);
    if (!end || (*end && !is_blank(*end)) || !isfinite(*number))
        return refuse_word(r, *text, what);
    *text = skip_blanks(end);
    return true;
}

bool reader_integer(Reader *r, const char **text, const char *what, int64_t least, int64_t most,
                    int64_t *integer) {
    double number;
    if (!reader_number(r, text, what, &number))
        return false;
    if (number < (double)least || number > (double)most || number != (double)(int64_t)number)
        return reader_fail(r, "%s is %s, but must be a whole number from %lld to %lld", what,
                           text_of_number(number).text, (long long)least, (long long)most);
    *integer = (int64_t)number;
    return true;
}

#include "io/yaml/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "io/yaml/cursor.h"

enum { END = -1, BYTE_ORDER_MARK = 0xfeff };

typedef struct {
    Cursor in;
    FILE *out;
    bool is_json; /* judged by its first character */
} Copier;

static int take(Cursor *c) {
    return c->at < c->end ? cursor_decode(c) : END;
}

static int peek(Cursor c) {
    return take(&c);
}

static bool is_one_of(int code, const char *ascii) {
    return code > 0 && code < 0x80 && strchr(ascii, code);
}

static Cursor after_space(Cursor c) {
    while (is_one_of(peek(c), " \t\r\n") || peek(c) == BYTE_ORDER_MARK)
        take(&c);
    return c;
}

static void put(Copier *c, const char *ascii) {
    for (; *ascii; ascii++) {
        const char wide[3] = {0, *ascii, 0};
        fwrite(wide + (c->in.encoding != YAML_UTF16BE_ENCODING), 1 + cursor_is_utf16(&c->in), 1,
               c->out);
    }
}

static int copy(Copier *c) {
    const unsigned char *const start = c->in.at;
    const int code = take(&c->in);
    fwrite(start, 1, (size_t)(c->in.at - start), c->out);
    return code;
}

/* Copies one character outside quotes. In JSON a tab becomes a space, because YAML rejects a tab at
 * the start of a line outside brackets. */
static int copy_unquoted(Copier *c) {
    if (!c->is_json || peek(c->in) != '\t')
        return copy(c);
    take(&c->in);
    put(c, " ");
    return ' ';
}

/* The value of \uXXXX, or −1. */
static int take_escape(Cursor *c) {
    static const char digits[] = "0123456789abcdef";
    const int backslash = take(c), letter = take(c);
    if (backslash != '\\' || letter != 'u')
        return -1;
    int value = 0;
    for (int n = 0; n < 4; n++) {
        const int digit = take(c);
        if (!is_one_of(digit, "0123456789abcdefABCDEF"))
            return -1;
        value = 16 * value + (int)(strchr(digits, digit | ' ') - digits);
    }
    return value;
}

/* The character that a surrogate pair of escapes stands for, or 0. */
static int take_pair(Cursor *c) {
    const int high = take_escape(c) - 0xd800;
    if (high < 0 || high >= 0x400)
        return 0;
    const int low = take_escape(c) - 0xdc00;
    return low >= 0 && low < 0x400 ? 0x10000 + (high << 10) + low : 0;
}

/* A character that JSON allows raw and YAML 1.1 does not, or 0. Bytes that are not UTF-8 are left
 * for libyaml to report. */
static int take_special(Cursor *c) {
    static const char *const in_utf8[] = {"\xe2\x80\xa8", "\xe2\x80\xa9", "\xef\xbf\xbe",
                                          "\xef\xbf\xbf"};
    const unsigned char *const start = c->at;
    const int code = take(c);
    const size_t length = (size_t)(c->at - start);
    if (cursor_is_utf16(c))
        return (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029 || code >= 0xfffe
                   ? code
                   : 0;
    for (int k = 0; length == 3 && k < COUNT_OF(in_utf8); k++)
        if (memcmp(start, in_utf8[k], length) == 0)
            return code;
    const bool is_control = length == 2 && start[0] == 0xc2 && (start[1] & 0xe0) == 0x80;
    return is_control || (length == 1 && code == 0x7f) ? code : 0;
}

/* Writes the next character as an escape if it needs one. */
static bool respell(Copier *c) {
    Cursor after = c->in;
    const int code = peek(after) == '\\' ? take_pair(&after) : take_special(&after);
    if (!code)
        return false;
    ShortText escape;
    text_format(escape.text, sizeof escape.text, code > 0xffff ? "\\U%08X" : "\\u%04X", code);
    put(c, escape.text);
    c->in = after;
    return true;
}

static bool ends_line(Cursor c) {
    return peek(c) == END || is_one_of(peek(c), "\r\n");
}

/* Copies a quoted string after its opening quote, up to the closing quote or the end of the line.
 * JSON strings never span lines, and stopping there keeps a stray quote from affecting later
 * lines. */
static void copy_quoted(Copier *c, int quote) {
    while (!ends_line(c->in)) {
        if (quote == '"' && respell(c))
            continue;
        const int code = copy(c);
        if (code == quote && (quote == '"' || peek(c->in) != quote))
            return;
        if (code == (quote == '"' ? '\\' : quote))
            copy(c);
    }
}

/* Moves a key's colon before any white space: YAML needs it on the key's line, and close to it. */
static void copy_colon_first(Copier *c) {
    const Cursor colon = after_space(c->in);
    if (peek(colon) != ':')
        return;
    put(c, ":");
    while (c->in.at < colon.at)
        copy_unquoted(c);
    take(&c->in);
}

static void copy_all(Copier *c) {
    bool may_start_value = true;
    for (int before = ' ', code; (code = copy_unquoted(c)) != END; before = code) {
        if (code == '#' && (is_one_of(before, " \t\r\n") || before == BYTE_ORDER_MARK)) {
            while (!ends_line(c->in))
                copy(c);
        } else if (may_start_value && is_one_of(code, "\"'")) {
            copy_quoted(c, code);
            if (c->is_json)
                copy_colon_first(c);
        } else if (!is_one_of(code, " \t") && code != BYTE_ORDER_MARK) {
            may_start_value = is_one_of(code, "{[,:-?\r\n");
        }
    }
}

char *json_as_yaml(const char *text, size_t *size) {
    const unsigned char *const bytes = (const unsigned char *)text;
    Copier c = {.in = {bytes, bytes + *size, .encoding = YAML_UTF8_ENCODING}};
    if (*size >= 2 && memcmp(text, "\xff\xfe", 2) == 0)
        c.in.encoding = YAML_UTF16LE_ENCODING;
    if (*size >= 2 && memcmp(text, "\xfe\xff", 2) == 0)
        c.in.encoding = YAML_UTF16BE_ENCODING;
    c.is_json = is_one_of(peek(after_space(c.in)), "{[");
    char *yaml = NULL;
    c.out = open_memstream(&yaml, size);
    if (!c.out)
        return NULL;
    copy_all(&c);
    const bool failed = ferror(c.out);
    if (fclose(c.out) == 0 && !failed)
        return yaml;
    free(yaml);
    return NULL;
}

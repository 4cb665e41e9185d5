#include "io/document_syntax.h"

#include "io/slips.h"

/* Walks the text as libyaml does, which keeps no line that it has passed. */
typedef struct {
    const unsigned char *at, *end;
    yaml_encoding_t encoding;
    yaml_mark_t mark; /* of the next character */
} Cursor;

static int decode(Cursor *c) {
    if (c->encoding == YAML_UTF16LE_ENCODING || c->encoding == YAML_UTF16BE_ENCODING) {
        const int high = c->encoding == YAML_UTF16LE_ENCODING;
        const int unit = c->end - c->at < 2 ? 0 : c->at[high] << 8 | c->at[!high];
        const long bytes = (unit & 0xfc00) == 0xd800 ? 4 : 2;
        c->at = c->end - c->at < bytes ? c->end : c->at + bytes;
        return unit;
    }
    int code = *c->at++;
    const int more = (code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0);
    code &= more ? 0x3f >> more : 0xff;
    for (int n = 0; n < more && c->at < c->end; n++)
        code = code << 6 | (*c->at++ & 0x3f);
    return code;
}

/* Passes one character, and gives any line break as '\n'. */
static int advance(Cursor *c) {
    const int code = decode(c);
    Cursor ahead = *c;
    if (code == '\r' && c->at < c->end && decode(&ahead) == '\n')
        *c = ahead;
    const bool breaks =
        code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
    c->mark.line += breaks;
    c->mark.column = breaks ? 0 : c->mark.column + (code != 0xfeff);
    return breaks ? '\n' : code;
}

typedef struct {
    bool tab_indents, has_curly_quote;
    yaml_mark_t tab, curly_quote;
} Line;

static Line survey_line(Cursor c, size_t number) {
    while (c.at < c.end && c.mark.line < number)
        advance(&c);
    Line line = {0};
    bool indenting = true;
    for (int before = ' '; c.at < c.end && c.mark.line == number;) {
        const yaml_mark_t mark = c.mark;
        const int code = advance(&c);
        if (code == '#' && (before == ' ' || before == '\t'))
            break;
        indenting &= code == ' ' || code == '\t' || code == '-' || code == 0xfeff;
        if (code == '\t' && indenting && !line.tab_indents) {
            line.tab_indents = true;
            line.tab = mark;
        }
        if (is_curly_quote(code) && !line.has_curly_quote) {
            line.has_curly_quote = true;
            line.curly_quote = mark;
        }
        before = code;
    }
    return line;
}

/* libyaml gives a bad byte only its offset. */
static SyntaxFault encoding_fault(const yaml_parser_t *p, Cursor c) {
    for (c.end = c.at + p->problem_offset; c.at < c.end;)
        advance(&c);
    SyntaxFault fault = {c.mark, ""};
    text_format(fault.cause, sizeof fault.cause, "broken YAML: %s; save it as plain text in UTF-8",
                p->problem);
    return fault;
}

SyntaxFault syntax_fault(const yaml_parser_t *p, const char *text, size_t size, bool has_lines) {
    const Cursor start = {(const unsigned char *)text, (const unsigned char *)text + size,
                          .encoding = p->encoding};
    if (p->error == YAML_READER_ERROR)
        return encoding_fault(p, start);
    Line line = survey_line(start, p->problem_mark.line);
    if (line.tab_indents && p->flow_level == 0) /* within brackets, tabs are allowed */
        return (SyntaxFault){line.tab, "a tab indents this line; YAML takes only spaces"};
    if (!line.has_curly_quote && p->context)
        line = survey_line(start, p->context_mark.line);
    SyntaxFault fault = {line.has_curly_quote ? line.curly_quote : p->problem_mark, ""};
    text_format(fault.cause, sizeof fault.cause, "broken YAML: %s",
                line.has_curly_quote ? CURLY_QUOTES_CAUSE
                : p->problem         ? p->problem
                                     : "out of memory");
    if (!line.has_curly_quote && p->context && has_lines)
        text_append(fault.cause, sizeof fault.cause, " (%s from line %zu)", p->context,
                    p->context_mark.line + 1);
    return fault;
}

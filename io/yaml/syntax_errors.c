#include "io/yaml/syntax_errors.h"

#include <string.h>

#include "io/yaml/cursor.h"
#include "io/yaml/typos.h"

/* Consumes and returns one character. Any line break is returned as '\n'. */
static int advance(Cursor *c) {
    const int code = cursor_decode(c);
    Cursor ahead = *c;
    if (code == '\r' && c->at < c->end && cursor_decode(&ahead) == '\n')
        *c = ahead;
    const bool breaks =
        code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
    c->mark.line += breaks;
    c->mark.column = breaks ? 0 : c->mark.column + (code != 0xfeff);
    return breaks ? '\n' : code;
}

/* The first character in a line that its author probably misused, such as a tab or a curly
 * quote. */
typedef struct {
    yaml_mark_t mark;
    const char *cause; /* NULL if there is none */
} Suspect;

static const char *suspect_cause(int before, int code, int after, bool indenting,
                                 bool in_brackets) {
    if (code == '\t' && indenting && !in_brackets)
        return "a tab indents this line; YAML takes only spaces";
    if (code == '`' && indenting)
        return "this is a fence from Markdown; remove the lines of ```";
    if (code == '/' && after == '/' && (before == ' ' || before == '\t'))
        return "a comment starts with '#', in a JSON scene too";
    return is_curly_quote(code) ? CURLY_QUOTES_CAUSE : code == 0xa0 ? NO_BREAK_SPACE_CAUSE : NULL;
}

static Suspect find_suspect(Cursor c, size_t line, bool in_brackets) {
    while (c.at < c.end && c.mark.line < line)
        advance(&c);
    Suspect suspect = {0};
    bool indenting = true;
    for (int before = ' '; !suspect.cause && c.at < c.end && c.mark.line == line;) {
        suspect.mark = c.mark;
        const int code = advance(&c);
        if (code == '#' && (before == ' ' || before == '\t'))
            break;
        Cursor ahead = c;
        const int after = c.at < c.end ? cursor_decode(&ahead) : 0;
        suspect.cause = suspect_cause(before, code, after, indenting, in_brackets);
        indenting &= code == ' ' || code == '\t' || code == '-' || code == 0xfeff;
        before = code;
    }
    return suspect;
}

/* libyaml reports only the offset of a bad byte, so this finds its line and column. */
static SyntaxError encoding_error(const yaml_parser_t *p, Cursor c) {
    for (c.end = c.at + p->problem_offset; c.at < c.end;)
        advance(&c);
    SyntaxError fault = {c.mark, ""};
    text_format(fault.cause, sizeof fault.cause, "broken YAML: %s; save it as plain text in UTF-8",
                p->problem);
    return fault;
}

SyntaxError syntax_error_explain(const yaml_parser_t *p, const char *text, size_t size,
                                 bool has_lines) {
    const Cursor start = {(const unsigned char *)text, (const unsigned char *)text + size,
                          .encoding = p->encoding};
    if (p->error == YAML_READER_ERROR)
        return encoding_error(p, start);
    if (p->problem && strstr(p->problem, "invalid Unicode character escape"))
        return (SyntaxError){p->problem_mark,
                             "this escape is no character: it is half of a surrogate pair, or lies "
                             "past U+10FFFF; write both halves, or the character itself"};
    Suspect suspect = find_suspect(start, p->problem_mark.line, p->flow_level > 0);
    /* The cause may also lie where libyaml began to read a value, or in the line before. */
    if (!suspect.cause && p->context)
        suspect = find_suspect(start, p->context_mark.line, true);
    if (!suspect.cause && p->problem_mark.line > 0)
        suspect = find_suspect(start, p->problem_mark.line - 1, true);
    /* A comment above a JSON scene starts a plain text, which may run on for some lines. */
    const Suspect opening = find_suspect(start, 0, true);
    if (!suspect.cause && opening.mark.column == 0)
        suspect = opening;
    SyntaxError fault = {suspect.cause ? suspect.mark : p->problem_mark, ""};
    text_format(fault.cause, sizeof fault.cause, "broken YAML: %s",
                suspect.cause ? suspect.cause
                : p->problem  ? p->problem
                              : "out of memory");
    if (!suspect.cause && p->context && has_lines)
        text_append(fault.cause, sizeof fault.cause, " (%s from line %zu)", p->context,
                    p->context_mark.line + 1);
    return fault;
}

#include "io/formula/scan.h"

#include <string.h>

#include "io/decimal.h"
#include "io/formula/functions.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct {
    int allowed, used;
    int depth; /* of brackets */
    WispError *error;
} Scanner;

#define REFUSE(scanner, ...) error_set((scanner)->error, WISP_BAD_INPUT, __VA_ARGS__)

ShortText formula_variables_text(int variables) {
    ShortText phrase = {""};
    for (int n = 0; variables >> n; n++) {
        const char *joint = variables >> (n + 1) ? ", " : " and ";
        if (variables >> n & 1)
            text_append(phrase.text, sizeof phrase.text, "%s%c", *phrase.text ? joint : "",
                        FORMULA_VARIABLES[n]);
    }
    return phrase;
}

/* Collapses runs of spaces, and removes any between a name and its bracket, which muparser
 * rejects. */
static void normalize_spaces(char *text) {
    text_to_one_line(text);
    char *to = text;
    for (const char *from = text + strspn(text, " "); *from; from++) {
        const bool is_redundant =
            *from == ' ' && (from[1] == ' ' || from[1] == '\0' ||
                             (from[1] == '(' && strchr(LETTERS DIGITS, to[-1])));
        if (!is_redundant)
            *to++ = *from;
    }
    *to = '\0';
}

static bool scan_name(Scanner *s, const char *text, size_t length) {
    ShortText name;
    text_format(name.text, sizeof name.text, "%.*s", length < 60 ? (int)length : 60, text);
    const char *variable = length == 1 ? strchr(FORMULA_VARIABLES, *text) : NULL;
    for (int n = 0; variable && FORMULA_VARIABLES[n]; n++)
        s->used |= (FORMULA_VARIABLES[n] == *text) << n;
    if (s->used & ~s->allowed)
        return REFUSE(s, "it cannot depend on %s", name.text);
    if (variable || strcmp(name.text, "pi") == 0 || strcmp(name.text, "e") == 0)
        return true;
    Suggestion guess = {.word = name.text};
    suggestion_consider(&guess, "pi");
    for (const FormulaFunction *f = formula_functions; f->name; f++) {
        if (strcmp(f->name, name.text) == 0)
            return text[length] == '(' || REFUSE(s, "'%s' needs its argument in brackets", f->name);
        suggestion_consider(&guess, f->name);
    }
    return REFUSE(s, "the name '%s' is unknown%s", name.text, suggestion_hint(&guess).text);
}

static bool scan_symbol(Scanner *s, const char *text) {
    s->depth += (*text == '(') - (*text == ')');
    if (s->depth < 0)
        return REFUSE(s, "a ')' has no '(' before it");
    if (*text == ',' && s->depth == 0)
        return REFUSE(s,
                      "a comma only separates a function's arguments; decimals take a point: 0.5");
    if (*text == '=')
        return REFUSE(s, "a formula cannot assign; '==' compares");
    if (*text == '*' && text[1] == '*')
        return REFUSE(s, "a power is written with '^'");
    if (*text == '%')
        return REFUSE(s, "a remainder is written mod(a, b)");
    int bytes = 1;
    while ((text[bytes] & 0xc0) == 0x80) /* the rest of a UTF-8 character */
        bytes++;
    return strchr(" +-*/^()<>&|?:,.", *text) ||
           REFUSE(s, "'%.*s' has no meaning in a formula", bytes, text);
}

static bool scan_tokens(Scanner *s, const char *text) {
    for (const char *end; *text; text = end) {
        if (is_digit(*text)) {
            end = decimal_scan(text, false, &(double){0});
            if (!end)
                return REFUSE(s, "a number has too many digits");
            if (*end && strchr(LETTERS "(", *end))
                return REFUSE(s, "a number takes no unit, and a product needs its '*'");
        } else if (strchr(LETTERS, *text)) {
            end = text + strspn(text, LETTERS DIGITS);
            if (!scan_name(s, text, (size_t)(end - text)))
                return false;
        } else {
            const bool compares = strchr("<>=!", *text) && text[1] == '=';
            end = text + 1 + compares;
            if (!compares && !scan_symbol(s, text))
                return false;
        }
    }
    return s->depth == 0 ||
           REFUSE(s, "a ')' is missing; within [ ] or { }, a formula with commas needs quotes");
}

bool formula_scan(char *text, int allowed, int *used, WispError *error) {
    Scanner s = {.allowed = allowed, .error = error};
    if (strlen(text) > FORMULA_MAX_LENGTH)
        return REFUSE(&s, "it is past the limit of 4,096 characters");
    normalize_spaces(text);
    const bool ok = scan_tokens(&s, text);
    *used = s.used;
    return ok;
}

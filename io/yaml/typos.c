#include "io/yaml/typos.h"

#include <string.h>

#include "io/decimal.h"

static bool check_text(const Node *node, ErrorList *errors) {
    const unsigned char *c = (const unsigned char *)node->written;
    if (node->is_quoted)
        return true;
    if (c[0] == 0xe2 && c[1] == 0x80 && is_curly_quote(0x2000 | (c[2] & 0x3f)))
        return node_fail(node, errors, "%s", CURLY_QUOTES_CAUSE);
    return c[0] != 0xc2 || c[1] != 0xa0 || node_fail(node, errors, "%s", NO_BREAK_SPACE_CAUSE);
}

bool typos_check_characters(const Node *node, ErrorList *errors) {
    for (const Node *item = node->kind == NODE_LIST ? node->first : NULL; item; item = item->next)
        if (!check_text(item, errors))
            return false;
    return check_text(node, errors);
}

/* Whether nothing but a comma lies between two texts. */
static bool touch(const Node *a, const Node *b) {
    return a->kind == NODE_TEXT && b->kind == NODE_TEXT && a->source == b->source &&
           a->line == b->line &&
           (size_t)a->column + strlen(a->written) + (a->is_quoted ? 3 : 1) == (size_t)b->column;
}

bool typos_is_split_number(const Node *whole, const Node *fraction) {
    if (!touch(whole, fraction) || whole->is_quoted || fraction->is_quoted)
        return false;
    const char *const end = whole->written + strlen(whole->written), *digits = end;
    while (digits > whole->written && is_digit(digits[-1]))
        digits--;
    const char *after = fraction->written + strspn(fraction->written, "0123456789");
    return digits < end && (digits == whole->written || digits[-1] != '.') &&
           after > fraction->written && *after != '.';
}

const Node *typos_find_split_number(const Node *list, bool is_too_long) {
    bool has_spaces = false;
    for (const Node *item = list->first; item && item->next; item = item->next)
        has_spaces |= !touch(item, item->next);
    for (const Node *item = list->first; item && item->next; item = item->next)
        if (typos_is_split_number(item, item->next) &&
            (has_spaces || (is_too_long && strcmp(item->next->text, "0") != 0)))
            return item;
    return NULL;
}

bool typos_fail_decimal_comma(const Node *whole, const Node *fraction, ErrorList *errors) {
    const int digits = (int)strspn(fraction->written, "0123456789");
    return node_fail(
        whole, errors,
        "the comma in %.30s,%.*s separates two values; decimals take a point: %.30s.%.*s",
        whole->written, digits, fraction->written, whole->written, digits, fraction->written);
}

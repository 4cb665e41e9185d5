/* Detects typos that YAML accepts but misreads: curly quotes, no-break spaces and decimal
 * commas. */
#ifndef WISP_IO_YAML_TYPOS_H
#define WISP_IO_YAML_TYPOS_H

#include "io/yaml/errors.h"

#define CURLY_QUOTES_CAUSE "curly quotes do not quote in YAML; type straight ones, \" or '"
#define NO_BREAK_SPACE_CAUSE "this is a no-break space; YAML takes only plain ones"

static inline bool is_curly_quote(int code) {
    return code >= 0x2018 && code <= 0x201f;
}

/* Refuses a text that starts with a curly quote or a no-break space, or a list with such a text. */
bool typos_check_characters(const Node *node, ErrorList *errors);

/* Whether two texts were written as the halves of a number such as 0,5. */
bool typos_is_split_number(const Node *whole, const Node *fraction);

/* Returns the first half of such a number in a list, or NULL. [0,5,1] may be three numbers, so it
 * counts only if the list `is_too_long`. In [0,5, 1] the uneven spacing is evidence enough. */
const Node *typos_find_split_number(const Node *list, bool is_too_long);

/* Reports a decimal comma as an error, and returns false. */
bool typos_fail_decimal_comma(const Node *whole, const Node *fraction, ErrorList *errors);

#endif

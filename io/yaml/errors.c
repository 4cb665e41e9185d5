#include "io/yaml/errors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct SceneError {
    Node at;
    char cause[];
} SceneError;

enum { MESSAGE_BYTES = sizeof(((WispError *)NULL)->message), TAIL_BYTES = 32 };

static bool comes_before(const Node *a, const Node *b) {
    return a->line > 0 &&
           (b->line == 0 || a->line < b->line || (a->line == b->line && a->column < b->column));
}

static bool is_known(const ErrorList *m, const Node *node, const char *cause) {
    for (int n = m->count - 1; n >= 0; n--) {
        const Node *at = &m->found[n]->at;
        if (at->line == node->line && at->column == node->column && at->source == node->source &&
            strcmp(m->found[n]->cause, cause) == 0)
            return true;
    }
    return false;
}

bool node_fail(const Node *node, ErrorList *m, const char *format, ...) {
    char cause[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (error_list_should_stop(m) || is_known(m, node, cause))
        return false;
    const size_t bytes = strlen(cause) + 1;
    SceneError *found = error_calloc(&m->failure, 1, (int64_t)(sizeof *found + bytes));
    if (!found)
        return false;
    found->at = *node;
    memcpy(found->cause, cause, bytes);
    int n = m->count++;
    for (; n > 0 && comes_before(node, &m->found[n - 1]->at); n--)
        m->found[n] = m->found[n - 1];
    m->found[n] = found;
    return false;
}

bool node_forward_error(const Node *node, ErrorList *m, const WispError *cause) {
    if (cause->status == WISP_BAD_INPUT)
        return node_fail(node, m, "%s", cause->message);
    return error_set(&m->failure, cause->status, "%s: %s", node_place(node).text, cause->message);
}

static void format_errors(const ErrorList *m, char *message) {
    int shown = 0;
    for (; shown < m->count; shown++) {
        char line[MESSAGE_BYTES - TAIL_BYTES];
        text_format(line, sizeof line, "%s: %s", node_place(&m->found[shown]->at).text,
                    m->found[shown]->cause);
        text_to_one_line(line);
        if (shown > 0 && strlen(message) + strlen(line) >= sizeof line)
            break;
        text_append(message, MESSAGE_BYTES, "%s%s", shown ? "\n" : "", line);
    }
    if (shown < m->count)
        text_append(message, MESSAGE_BYTES, "\nand %s%d more",
                    m->count == ERROR_LIST_CAPACITY ? "at least " : "", m->count - shown);
}

bool error_list_report(ErrorList *m, WispError *error) {
    WispError all = m->failure;
    if (all.status == WISP_OK && m->count > 0) {
        all.status = WISP_BAD_INPUT;
        format_errors(m, all.message);
    }
    while (m->count > 0)
        free(m->found[--m->count]);
    return error_pass(error, &all);
}

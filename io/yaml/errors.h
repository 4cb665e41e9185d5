/* The mistakes in a scene, gathered so that its author gets them all at once. */
#ifndef WISP_IO_YAML_ERRORS_H
#define WISP_IO_YAML_ERRORS_H

#include "io/yaml/node.h"

enum { ERROR_LIST_CAPACITY = 1000 };

/* Start it as {0}, and end it with error_list_report. */
typedef struct {
    struct SceneError *found[ERROR_LIST_CAPACITY]; /* in the file's order, and then the flags' */
    int count;
    WispError failure; /* of the host, which no change to the scene would mend */
} ErrorList;

/* Records bad input at the node's place, once however often aliases repeat it. Returns false. */
bool node_fail(const Node *node, ErrorList *errors, const char *format, ...) PRINTF_LIKE(3, 4);

/* Passes on a failure in what the node names, led by the node's place, and returns false. */
bool node_forward_error(const Node *node, ErrorList *errors, const WispError *cause);

/* Whether there is no point in looking for more. */
static inline bool error_list_should_stop(const ErrorList *errors) {
    return errors->count == ERROR_LIST_CAPACITY || errors->failure.status != WISP_OK;
}

/* Puts as many as fit into the error, a line each, and frees them. Returns whether there were none.
 * The nodes' document must still be there. */
bool error_list_report(ErrorList *errors, WispError *error);

#endif

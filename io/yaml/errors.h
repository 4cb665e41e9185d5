/* Collects the errors in a scene, so that they are all reported at once. */
#ifndef WISP_IO_YAML_ERRORS_H
#define WISP_IO_YAML_ERRORS_H

#include "io/yaml/node.h"

enum { ERROR_LIST_CAPACITY = 1000 };

/* Initialise it to {0}, and finish with error_list_report. */
typedef struct {
    struct SceneError *found[ERROR_LIST_CAPACITY]; /* in file order, followed by those from flags */
    int count;
    WispError failure; /* a failure that is not the scene's fault, such as no memory */
} ErrorList;

/* Records an error at the node's location, only once even if aliases repeat it. Returns false. */
bool node_fail(const Node *node, ErrorList *errors, const char *format, ...) PRINTF_LIKE(3, 4);

/* Records an error from elsewhere, such as from a file that the node names, prefixed by the node's
 * location. Returns false. */
bool node_forward_error(const Node *node, ErrorList *errors, const WispError *cause);

/* Returns whether to stop checking, because the list is full or the host has failed. */
static inline bool error_list_should_stop(const ErrorList *errors) {
    return errors->count == ERROR_LIST_CAPACITY || errors->failure.status != WISP_OK;
}

/* Writes as many errors as fit into `error`, one per line, and frees the list. Returns true if
 * there were none. The nodes' document must still exist. */
bool error_list_report(ErrorList *errors, WispError *error);

#endif

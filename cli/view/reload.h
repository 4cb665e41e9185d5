/* Noticing that a scene's file was saved, and taking it up again. */
#ifndef WISP_CLI_VIEW_RELOAD_H
#define WISP_CLI_VIEW_RELOAD_H

#include <sys/stat.h>

#include "cli/view/source.h"

typedef struct {
    const char *path;
    struct stat read, seen;
    double looked; /* a time of the clock */
} FileWatch;

FileWatch file_watch(const char *path);

/* True once for each change, when the file has come to rest. It may be called at any rate. */
bool file_watch_fires(FileWatch *watch);

typedef enum { RELOADED_NOTHING, RELOADED_VIEW, RELOADED_SCENE } Reloaded;

/* If only the view has changed, the simulation goes on unless it `must_restart`. After a mistake
 * all is as it was. */
Reloaded source_reload(Source *s, bool must_restart, WispError *mistake);

#endif

/* Noticing that a scene's file was saved, and taking it up again. */
#ifndef WISP_APP_CLI_VIEW_RELOAD_H
#define WISP_APP_CLI_VIEW_RELOAD_H

#include <sys/stat.h>

#include "app/cli/view/source.h"

typedef struct {
    const char *path;
    struct stat read, seen;
    double looked; /* a time of the clock */
} FileWatch;

FileWatch file_watch(const char *path);

/* True once for each change, when the file has come to rest. It may be called at any rate. */
bool file_watch_fires(FileWatch *watch);

typedef enum { RELOADED_NOTHING, RELOADED_VIEW, RELOADED_SCENE } Reloaded;

/* For Source.physics. */
char *physics_of(const WispSceneInfo *info);

/* Where the simulation stands. Saving a sound one with no change at all restarts it, which rereads
 * its meshes. */
typedef enum { STANDS_SOUND, STANDS_AFTER_MISTAKE, STANDS_BROKEN } Standing;

/* If only the view has changed, the simulation goes on. After a mistake all is as it was. */
Reloaded source_reload(Source *s, Standing standing, WispError *mistake);

#endif

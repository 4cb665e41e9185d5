/* Noticing that a scene's file was saved, and taking it up again. */
#ifndef WISP_APP_CLI_VIEW_RELOAD_H
#define WISP_APP_CLI_VIEW_RELOAD_H

#include <sys/stat.h>

#include "app/cli/view/source.h"

typedef struct {
    const char *path;
    struct stat read, seen;
    double polled_at; /* a time of the clock */
} FileWatch;

FileWatch file_watch(const char *path);

/* True once for each change, when the file has come to rest. It may be called at any rate. */
bool file_watch_changed(FileWatch *watch);

typedef enum { RELOADED_NOTHING, RELOADED_VIEW, RELOADED_SCENE } ReloadResult;

/* For Source.physics. */
char *physics_yaml_of(const WispSceneInfo *info);

/* Where the simulation stands. Saving a sound one with no change at all restarts it, which rereads
 * its meshes. */
typedef enum { RUN_OK, RUN_AFTER_FAILED_RELOAD, RUN_FAILED } RunState;

/* If only the view has changed, the simulation goes on. After a mistake all is as it was. */
ReloadResult source_reload(Source *s, RunState state, WispError *reload_error);

#endif

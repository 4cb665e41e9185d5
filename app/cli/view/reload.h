/* Detects that a scene's file was saved, and reloads it. */
#ifndef WISP_APP_CLI_VIEW_RELOAD_H
#define WISP_APP_CLI_VIEW_RELOAD_H

#include <sys/stat.h>

#include "app/cli/view/source.h"

typedef struct {
    const char *path;
    struct stat read, seen;
    double polled_at; /* in clock_seconds() */
} FileWatch;

FileWatch file_watch(const char *path);

/* True once for each change, when the file has stopped changing. It may be called at any rate. */
bool file_watch_changed(FileWatch *watch);

typedef enum { RELOADED_NOTHING, RELOADED_VIEW, RELOADED_SCENE } ReloadResult;

/* The scene's YAML without its view, for Source.physics_yaml. The caller frees it. */
char *physics_yaml_of(const WispSceneInfo *info);

/* The simulation's state before a reload. Saving an unchanged file in RUN_OK restarts the
 * simulation, which rereads its meshes. */
typedef enum { RUN_OK, RUN_AFTER_FAILED_RELOAD, RUN_FAILED } RunState;

/* Reloads the scene. If only the view has changed, the simulation continues. After an error nothing
 * has changed. */
ReloadResult source_reload(Source *s, RunState state, WispError *reload_error);

#endif

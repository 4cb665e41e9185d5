/* Source: where shots come from, which is a simulation or a frame file. */
#ifndef WISP_APP_CLI_VIEW_SOURCE_H
#define WISP_APP_CLI_VIEW_SOURCE_H

#include "app/cli/job.h"
#include "render/snapshot.h"

/* Start it with its job, and zeros. For a frame file the job has a scene and an engine, which give
 * the obstacles, and no simulation. */
typedef struct {
    Job *job;
    WispFrames *frames;
    int64_t record;
    bool is_draft;        /* so that coarser obstacles will do */
    bool uses_interop;    /* whether shots go into OpenGL's buffers */
    bool auto_resolution; /* whether a scene that leaves its resolution open is to run in real time
                           */
    int max_cells;        /* along a side, that OpenGL takes */
    SceneContents contents;
    char *physics_yaml; /* its scene as YAML, less the view and before it was fitted to the clock */
    WispView scene_view;
    WispView view;    /* with the defaults filled in */
    int view_version; /* counts them */
    WispScenery *scenery;
} Source;

/* Opens the file, and fills the job. Close both afterwards, even if this fails. */
bool source_open_frames(Source *s, const Options *options, const char *path, WispError *error);
void source_close(Source *s);

/* Takes up the job's scene, at the start and whenever that is replaced. */
void source_update_scene(Source *s);

/* Takes another look at the same scene. */
void source_set_view(Source *s, const WispView *view);

int64_t source_records(const Source *s);

/* Fills these parts of a shot, which starts as zeros and may be used again. */
bool source_snapshot(Source *s, Snapshot *snapshot, int parts, WispError *error);
void source_free_snapshot(const Source *s, Snapshot *snapshot);

#endif

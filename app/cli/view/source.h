/* Source: a simulation or a frame file, from which snapshots are taken. */
#ifndef WISP_APP_CLI_VIEW_SOURCE_H
#define WISP_APP_CLI_VIEW_SOURCE_H

#include "app/cli/job.h"
#include "render/snapshot.h"

/* Initialise `job`, and set the rest to zero. For a frame file the job has no simulation, only the
 * scene and the engine that give the obstacles. */
typedef struct {
    Job *job;
    WispFrames *frames;
    int64_t record;
    bool is_draft;        /* obstacles are sampled more coarsely */
    bool uses_interop;    /* the engine writes snapshots directly into OpenGL buffers */
    bool auto_resolution; /* a scene with no resolution gets one that runs in real time */
    int max_cells;        /* OpenGL's limit along one side */
    SceneContents contents;
    char *physics_yaml; /* the scene without its view, and before realtime_fit */
    WispView scene_view;
    WispView view;    /* with the defaults filled in */
    int view_version; /* grows with each change of the view */
    WispScenery *scenery;
} Source;

/* Opens the file, and fills the job. Close both afterwards, even if this fails. */
bool source_open_frames(Source *s, const Options *options, const char *path, WispError *error);
void source_close(Source *s);

/* Call it at the start, and whenever the job's scene is replaced. */
void source_update_scene(Source *s);

/* Replaces the view of the current scene. */
void source_set_view(Source *s, const WispView *view);

int64_t source_records(const Source *s);

/* Fills the parts of a snapshot whose bits are in `parts`. A snapshot starts as {0}, and may be
 * reused. */
bool source_snapshot(Source *s, Snapshot *snapshot, int parts, WispError *error);
void source_free_snapshot(const Source *s, Snapshot *snapshot);

#endif

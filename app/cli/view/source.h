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
    bool is_draft;     /* obstacles are sampled more coarsely */
    bool uses_interop; /* the engine writes snapshots directly into OpenGL buffers */
    bool is_live;      /* it is shown in a window, which blurs no motion */
    int max_cells;     /* OpenGL's limit along one side */
    SceneContents contents;
    double time;      /* of the last snapshot */
    WispView view;    /* with the defaults filled in */
    int view_version; /* grows with each change of the view */
    WispScenery *scenery;
    WispScene *scenery_scene; /* its own copy of a scene that was tuned, and may be again */
} Source;

/* Opens the file, and fills the job. Close both afterwards, even if this fails. */
bool source_open_frames(Source *s, const Options *options, const char *path, WispError *error);
void source_close(Source *s);

/* Call it at the start, and whenever the job's scene is replaced. */
void source_update_scene(Source *s);

/* Call it instead when the obstacles are as before. */
void source_update_view(Source *s, WispNotes *notes);

int64_t source_records(const Source *s);

/* Fills the parts of a snapshot whose bits are in `parts`. A snapshot starts as {0}, and may be
 * reused. */
bool source_snapshot(Source *s, Snapshot *snapshot, int parts, WispError *error);
void source_free_snapshot(const Source *s, Snapshot *snapshot);

#endif

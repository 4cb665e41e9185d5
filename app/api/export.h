/* A frame file that is being written, with the two files beside it. */
#ifndef WISP_APP_API_EXPORT_H
#define WISP_APP_API_EXPORT_H

#include <sys/types.h>

#include "app/api/objects.h"
#include "base/output_file.h"
#include "base/worker.h"
#include "io/frames/writer.h"

typedef struct {
    Path frames, checkpoint;
} RunPaths;

struct WispExport {
    FramesHeader header;
    const WispScene *scene;
    WispSimulation *simulation;
    pid_t owner;

    RunPaths published, staged;
    Path xdmf;
    bool has_xdmf;
    bool is_staged;        /* it is to replace an existing file, which stays until it ends well */
    bool must_be_complete; /* and then only the scene's last frame is a good end */
    bool has_checkpoint;
    int old_file_lock; /* the descriptor that locks that existing file, or -1 */

    bool was_resumed;
    uint64_t stored_hash; /* of the scene as the file had it then */

    Worker *worker;
    struct ExportBatch *batch; /* that is being filled */
    int row_width;
    int64_t frame;       /* the last one whose diagnostics are taken */
    bool record_pending; /* that frame is sound, and has no record */

    /* The worker's, while it has work. */
    FrameWriter *writer;
    double commit_due, xdmf_due; /* times of the clock */
    Records xdmf_records;        /* by the XDMF file */
};

/* With no writer and no simulation yet. */
WispExport *export_new(const WispEngine *engine, const WispScene *scene, const char *path,
                       const WispExportOptions *options, WispError *error);
bool export_start_worker(WispExport *file, WispError *error);
void export_discard(WispExport *file);

/* The names of its files, and what may be replaced (export_files.c) */

void export_name_files(WispExport *file, const char *path);

/* Where it writes now. */
const RunPaths *export_paths(const WispExport *file);

/* Refuses to replace an input, another run's file, or without `overwrite` any file. */
bool export_may_start(const WispExport *file, bool overwrite, WispError *error);
bool export_may_resume(const WispExport *file, WispError *error);

/* Locks the existing file, if there is one, and makes the run write beside it. */
bool export_stage(WispExport *file, WispError *error);

/* Removes what earlier runs have left under the names that a new run is about to use. */
bool export_clear_names(const WispExport *file, WispError *error);

/* Moves the staged files into the places of the existing ones. */
bool export_unstage(WispExport *file, WispError *error);

#endif

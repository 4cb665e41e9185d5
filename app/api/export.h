/* A frame file that is being written, with its checkpoint and its XDMF file. On several
 * ranks each has one of these, but only rank 0 has the files, the writer and the worker. */
#ifndef WISP_APP_API_EXPORT_H
#define WISP_APP_API_EXPORT_H

#include <sys/types.h>

#include "app/api/distributed_record.h"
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
    Communicator *communicator;     /* NULL on one rank */
    DistributedRecord *distributed; /* likewise */

    RunPaths published, staged;
    Path xdmf;
    bool has_xdmf;
    /* It is written under the staged names, and replaces the old file on success. */
    bool is_staged;
    bool must_be_complete; /* it may replace that file only after the scene's last frame */
    bool has_checkpoint;
    int old_file_lock; /* the descriptor that locks the old file, or -1 */

    bool was_resumed;
    uint64_t stored_hash; /* of the scene that the file held when it was resumed */

    Worker *worker;
    struct ExportBatch *batch; /* the one being filled, or NULL */
    int row_width;
    int64_t frame;            /* the last frame whose diagnostics were taken */
    int64_t statistics_frame; /* whose statistics the file has from this run */
    bool record_pending;      /* that frame is valid, but has no record yet */

    /* These belong to the worker thread while it has work. */
    FrameWriter *writer;
    double commit_due, xdmf_due; /* in clock_seconds() */
    Records xdmf_records;        /* the records that the XDMF file lists */
};

static inline bool export_has_files(const WispExport *file) {
    return communicator_rank(file->communicator) == 0;
}

/* Collective. Allocates an export that has no writer and no simulation yet. */
WispExport *export_new(const WispEngine *engine, const WispScene *scene, const char *path,
                       const WispExportOptions *options, WispError *error);
/* Gives it what it needs to take frames. Rank 0 must have its writer. */
bool export_prepare(WispExport *file, WispError *error);
void export_discard(WispExport *file);

/* Collective. Writes the simulation's statistics, while the worker is idle (export_statistics.c).
 */
bool export_statistics(WispExport *file, WispError *error);

/* File names, and the rules for replacing files (export_files.c) */

void export_name_files(WispExport *file, const char *path);

/* The paths that it writes to now: the staged ones or the published ones. */
const RunPaths *export_paths(const WispExport *file);

/* Refuses to replace an input, another run's file, or without `overwrite` any file. */
bool export_may_start(const WispExport *file, bool overwrite, WispError *error);
bool export_may_resume(const WispExport *file, WispError *error);

/* Locks the existing file, if there is one, and switches the run to the staged names. */
bool export_stage(WispExport *file, WispError *error);

/* Removes what earlier runs have left under the names that a new run is about to use. */
bool export_clear_names(const WispExport *file, WispError *error);

/* Moves the staged files into the places of the existing ones. */
bool export_unstage(WispExport *file, WispError *error);

#endif

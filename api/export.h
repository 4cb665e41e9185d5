/* A frame file that is being written, with the two files beside it. */
#ifndef WISP_API_EXPORT_H
#define WISP_API_EXPORT_H

#include <limits.h>

#include "api/objects.h"
#include "base/worker.h"
#include "io/frames.h"

struct WispExport {
    char path[PATH_MAX], xdmf[PATH_MAX + 16], checkpoint[PATH_MAX + 16];
    bool has_xdmf;
    FramesHeader header;
    WispSimulation *simulation;
    Worker *worker;
    struct Parcel *parcel; /* that is being filled */
    int64_t frame;         /* the last one whose diagnostics are taken */
    bool record_owed;      /* that frame is sound, and has no record */

    /* The worker's, while it has work. */
    FrameWriter *writer;
    int64_t recorded; /* the frame of the last record */
    double xdmf_due;  /* a time of the clock */
};

/* With no writer and no simulation yet. */
WispExport *export_new(const WispEngine *engine, const WispScene *scene, const char *path,
                       const WispExportOptions *options, WispError *error);

void export_discard(WispExport *file);

bool export_start_worker(WispExport *file, WispError *error);

/* Makes the side file tell of so many records. */
bool export_describe(WispExport *file, int64_t records, WispError *error);

#endif

/* Presents the datasets of an open checkpoint as an Archive. Call these functions between
 * h5_enter and h5_leave. */
#ifndef WISP_IO_CHECKPOINT_DATASETS_H
#define WISP_IO_CHECKPOINT_DATASETS_H

#include "base/archive.h"
#include "io/hdf5/file.h"

typedef struct {
    hid_t file;
    const char *path; /* the name used in messages */
    WispPrecision precision;
    hid_t dataset; /* the open dataset; initialise to H5I_INVALID_HID */
    WispError error;
} CheckpointFile;

/* Returns an Archive that reads from the file if `restores` is set, and otherwise writes to it. */
Archive checkpoint_archive(CheckpointFile *c, bool restores);

void checkpoint_write_text(CheckpointFile *c, const char *name, const char *text);
char *checkpoint_read_text(CheckpointFile *c, const char *name); /* the caller frees it */

/* Returns the result of an HDF5 write call unchanged, and records errno if the call failed. */
hid_t checkpoint_check_write(CheckpointFile *c, hid_t result);

/* Both record a WISP_BAD_INPUT error, and return false. */
bool checkpoint_refuse(CheckpointFile *c, const char *format, ...) PRINTF_LIKE(2, 3);
bool checkpoint_damaged(CheckpointFile *c, const char *name);

/* Closes the open dataset and the file. Returns whether everything was written. */
bool checkpoint_close(CheckpointFile *c);

#endif

/* The datasets of an open checkpoint, as an Archive. The caller is between h5_enter and h5_leave.
 */
#ifndef WISP_IO_CHECKPOINT_DATASETS_H
#define WISP_IO_CHECKPOINT_DATASETS_H

#include "base/archive.h"
#include "io/hdf5/file.h"

typedef struct {
    hid_t file;
    const char *path; /* as messages give it */
    WispPrecision precision;
    hid_t item; /* the dataset in hand; start it as H5I_INVALID_HID */
    WispError error;
} CheckpointItems;

Archive items_archive(CheckpointItems *c, bool restores);

void items_write_text(CheckpointItems *c, const char *name, const char *text);
char *items_read_text(CheckpointItems *c, const char *name); /* the caller frees it */

/* Passes on what a call that writes has returned, and records errno if that is a failure. */
hid_t items_written(CheckpointItems *c, hid_t result);

/* Record bad input, and return false. */
bool items_refuse(CheckpointItems *c, const char *format, ...) PRINTF_LIKE(2, 3);
bool items_damaged(CheckpointItems *c, const char *name);

/* Closes the file too. Returns whether all of it was written. */
bool items_close(CheckpointItems *c);

#endif

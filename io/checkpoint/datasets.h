/* The datasets of an open checkpoint, as an Archive. The caller is between h5_mute_errors and
 * h5_restore_errors.
 */
#ifndef WISP_IO_CHECKPOINT_DATASETS_H
#define WISP_IO_CHECKPOINT_DATASETS_H

#include "base/archive.h"
#include "io/hdf5/file.h"

typedef struct {
    hid_t file;
    const char *path; /* as messages give it */
    WispPrecision precision;
    hid_t dataset; /* the dataset in hand; start it as H5I_INVALID_HID */
    WispError error;
} CheckpointFile;

Archive checkpoint_archive(CheckpointFile *c, bool restores);

void checkpoint_write_text(CheckpointFile *c, const char *name, const char *text);
char *checkpoint_read_text(CheckpointFile *c, const char *name); /* the caller frees it */

/* Passes on what a call that writes has returned, and records errno if that is a failure. */
hid_t checkpoint_check_write(CheckpointFile *c, hid_t result);

/* Record bad input, and return false. */
bool checkpoint_refuse(CheckpointFile *c, const char *format, ...) PRINTF_LIKE(2, 3);
bool checkpoint_damaged(CheckpointFile *c, const char *name);

/* Closes the file too. Returns whether all of it was written. */
bool checkpoint_close(CheckpointFile *c);

#endif

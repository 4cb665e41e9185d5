/* Taking hold of an output file without harming anyone's data. */
#ifndef WISP_BASE_OUTPUT_H
#define WISP_BASE_OUTPUT_H

#include "base/error.h"

/* Creates the file, or with `overwrite` opens an existing one without changing it, and locks it
 * against other writers until the descriptor is closed. Returns -1 if it must not be written. */
int output_claim(const char *path, bool overwrite, WispError *error);

/* Only the lock. False if another writer has it. */
bool output_lock(int descriptor);

#endif

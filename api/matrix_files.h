/* Matrix files: Matrix Market, .npy, HDF5 (file.h5:/path) and text tables; see docs/matrices.md. */
#ifndef WISP_API_MATRIX_FILES_H
#define WISP_API_MATRIX_FILES_H

#include "base/types.h"

#pragma GCC visibility push(default)

/* Tells the format by content. Coordinates give a sparse matrix, and all else a dense one. Notes
 * are added to `notes`, which may be NULL, each with a newline. After a failure `A` is empty. */
bool wisp_matrix_read(const char *name, WispMatrix *A, WispNotes *notes, WispError *error);

/* Whether a write would be let through, to ask before a long solve. Leaves nothing behind. */
bool wisp_matrix_can_write(const char *name, bool overwrite, WispError *error);

/* Tells the format by extension. After a failure, an existing file is as it was. */
bool wisp_matrix_write(const char *name, const WispMatrix *A, bool overwrite, WispError *error);

void wisp_matrix_free(WispMatrix *A);

#pragma GCC visibility pop

#endif

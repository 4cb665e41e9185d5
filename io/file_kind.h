/* Names a file of the wrong kind, such as a .glb given as a mesh, and says what to do. */
#ifndef WISP_IO_FILE_KIND_H
#define WISP_IO_FILE_KIND_H

#include "base/error.h"

typedef enum { ROLE_SCENE, ROLE_FRAMES, ROLE_MESH, ROLE_MATRIX } FileRole;

/* Passes on `cause`, the outcome of reading a file in that role. If it failed because the file is
 * of another kind that is known, the message says so instead. */
bool file_kind_explain(const char *path, FileRole role, const WispError *cause, WispError *error);

#endif

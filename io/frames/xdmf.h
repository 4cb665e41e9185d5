/* The XDMF sidecar file, through which older ParaView and VisIt read a frame file. */
#ifndef WISP_IO_FRAMES_XDMF_H
#define WISP_IO_FRAMES_XDMF_H

#include "physics/scene.h"

/* Checks that XDMF can refer to a frame file of this name. */
bool xdmf_can_name(const char *frames_path, WispError *error);

/* Atomically writes the sidecar at `path` for the frame file in the same folder, whose records are
 * frames 0, every, 2·every and so on, and then `last_frame`. */
bool xdmf_write(const char *path, const char *frames_path, const Scene *scene,
                WispPrecision precision, int64_t records, int64_t last_frame, WispError *error);

/* What is at `path`: nothing, a file that wisp did not write, or the sidecar of a frame file. */
typedef enum { XDMF_ABSENT, XDMF_FOREIGN, XDMF_OF_ANOTHER_FILE, XDMF_OF_THIS_FILE } XdmfOwner;
XdmfOwner xdmf_inspect(const char *path, const char *frames_path);

#endif

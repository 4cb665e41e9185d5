#ifndef WISP_IO_SCENE_COMPARE_H
#define WISP_IO_SCENE_COMPARE_H

#include "base/error.h"

/* Whether a run of the resolved scene `stored`, from the file `name`, may go on as `now`: they
 * differ in nothing but time.frames and view. If not, names the first key and both values. */
bool scene_may_resume(const char *stored, const char *now, const char *name, WispError *error);

#endif

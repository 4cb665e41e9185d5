/* A frame file that is open for reading. */
#ifndef WISP_APP_API_FRAMES_H
#define WISP_APP_API_FRAMES_H

#include <limits.h>

#include "app/api/wisp.h"
#include "io/frames/channels.h"
#include "io/frames/series_reader.h"

struct WispFrames {
    FrameChannels file;
    WispFramesInfo info;
    SeriesReader *series; /* NULL until it is needed */
    char path[PATH_MAX];
};

#endif

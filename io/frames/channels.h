/* What pictures are made from, out of what a frame file holds. */
#ifndef WISP_IO_FRAMES_CHANNELS_H
#define WISP_IO_FRAMES_CHANNELS_H

#include "base/view.h"
#include "io/frames/reader.h"

typedef struct {
    FrameReader *reader;
    FrameContents contents;
    float *vectors;    /* a field of them, kept from one record to the next; the owner frees it */
    double *positions; /* likewise */
} FrameChannels;

/* The name in `output.fields` that gives a channel. */
const char *frame_channel_source(WispChannel channel);

int frame_channels_held(const FrameContents *contents); /* a bit for each WispChannel */
int64_t frame_channel_count(const FrameContents *contents, WispChannel channel); /* of floats */

/* Of a channel that is held. */
bool frame_channel_read(FrameChannels *c, int64_t record, WispChannel channel, float *to,
                        WispError *error);

#endif

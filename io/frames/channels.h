/* Computes the renderer's channels, such as speed, from the fields in a frame file. */
#ifndef WISP_IO_FRAMES_CHANNELS_H
#define WISP_IO_FRAMES_CHANNELS_H

#include "base/view.h"
#include "io/frames/reader.h"

typedef struct {
    FrameReader *reader;
    FrameContents contents;
    float *vectors;    /* scratch for a vector field, reused between records; the owner frees it */
    double *positions; /* the same for the particles' positions */
} FrameChannels;

/* Returns the name in `output.fields` that a channel is computed from. */
const char *frame_channel_source(WispChannel channel);

int frame_channels_available(const FrameContents *contents); /* a bit for each WispChannel */
int64_t frame_channel_count(const FrameContents *contents, WispChannel channel); /* of floats */

/* Reads one record of a channel, which must be available. */
bool frame_channel_read(FrameChannels *c, int64_t record, WispChannel channel, float *to,
                        WispError *error);

#endif

/* The group /statistics of a frame file. Its datasets are made with the file, as NaN, and are
 * overwritten in place as the run goes on. */
#ifndef WISP_IO_FRAMES_STATISTICS_H
#define WISP_IO_FRAMES_STATISTICS_H

#include "io/frames/writer.h"

/* They lie on the flow's own grid. */
H5Series statistics_series(const FramesHeader *header, WispField field);

void statistics_create(H5File *f, const FramesHeader *header);

/* Writes a box of one, whose values are dense and in the file's precision. */
bool frames_write_statistic(FrameWriter *w, WispField field, WispStatistic which, Block box,
                            const void *values, WispError *error);

/* Sets the time up to which they all count, and commits them. */
bool frames_date_statistics(FrameWriter *w, double t, WispError *error);

#endif

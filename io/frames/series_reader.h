/* Finds and reads the series under /diagnostics of a frame file, whatever their names. */
#ifndef WISP_IO_FRAMES_SERIES_READER_H
#define WISP_IO_FRAMES_SERIES_READER_H

#include "base/error.h"
#include "base/series.h"

typedef struct SeriesReader SeriesReader;

/* Opens a file that a FrameReader has accepted, of whose series the first `rows` rows count. The
 * path must outlive the reader. Errors are not sticky. */
SeriesReader *series_reader_open(const char *path, int dimensions, int64_t rows, WispError *error);
void series_reader_close(SeriesReader *r);

const WispSeriesList *series_reader_list(const SeriesReader *r);
bool series_reader_read(SeriesReader *r, const char *name, int64_t first, int64_t count,
                        double *values, WispError *error);

#endif

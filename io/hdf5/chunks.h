/* Writing a record as whole chunks, shuffled and deflated here: libdeflate is several times as fast
 * as the zlib behind HDF5's own filter, and makes the same format. */
#ifndef WISP_IO_HDF5_CHUNKS_H
#define WISP_IO_HDF5_CHUNKS_H

#include "io/hdf5/file.h"

/* Start it as {0}. It serves one level of compression. */
typedef struct {
    struct libdeflate_compressor *compressor;
    unsigned char *shuffled, *packed, *stored;
} ChunkCompressor;

void compressor_free(ChunkCompressor *p);

/* Gives a series of this shape its chunks: unbroken parts of one record, of at most a megabyte or
 * two. A reader of a slice then inflates little else. */
void h5_choose_chunks(H5Series *series);

/* One record of such a series. */
typedef struct {
    H5File *file;
    const char *name;
    const H5Series *series;
    int64_t index;
} H5Record;

/* Ends the series with this record. */
void h5_write_record(H5Record to, const void *values, ChunkCompressor *p);

/* The same with a stored record, of this file or another. */
void h5_copy_record(H5Record to, H5Record from, ChunkCompressor *p);

/* Whether a stored record has the bytes that these values would be written as. */
bool h5_record_equals(H5Record stored, const void *values, ChunkCompressor *p);

#endif

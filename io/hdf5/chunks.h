/* Writes records by direct chunk I/O, with shuffle and deflate done here. libdeflate is several
 * times as fast as the zlib in HDF5's own filter, and produces the same format. */
#ifndef WISP_IO_HDF5_CHUNKS_H
#define WISP_IO_HDF5_CHUNKS_H

#include "io/hdf5/file.h"

/* Buffers for compressing chunks, all at one level. Initialise it to {0}. */
typedef struct {
    struct libdeflate_compressor *compressor;
    unsigned char *shuffled, *packed, *stored;
} ChunkCompressor;

void compressor_free(ChunkCompressor *p);

/* Chooses a series' chunk shape: contiguous parts of one record, of at most 2¹⁸ values. Reading a
 * slice then decompresses little else. */
void h5_choose_chunks(H5Series *series);

/* One record of such a series. */
typedef struct {
    H5File *file;
    const char *name;
    const H5Series *series;
    int64_t index;
} H5Record;

/* Writes a record, and makes it the last of its series. */
void h5_write_record(H5Record to, const void *values, ChunkCompressor *p);

/* The same, but copies a stored record from this file or another. */
void h5_copy_record(H5Record to, H5Record from, ChunkCompressor *p);

/* Returns whether these values compress to the same bytes as a stored record. */
bool h5_record_equals(H5Record stored, const void *values, ChunkCompressor *p);

#endif

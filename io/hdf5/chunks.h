/* Writes records by direct chunk I/O, with the chunks already compressed. */
#ifndef WISP_IO_HDF5_CHUNKS_H
#define WISP_IO_HDF5_CHUNKS_H

#include "io/hdf5/compressor.h"
#include "io/hdf5/file.h"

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
void h5_copy_record(H5Record to, H5Record from);

/* Returns whether these values compress to the same bytes as a stored record. */
bool h5_record_equals(H5Record stored, const void *values, ChunkCompressor *p);

#endif

/* Writes records by direct chunk I/O, with the chunks already compressed. */
#ifndef WISP_IO_HDF5_CHUNKS_H
#define WISP_IO_HDF5_CHUNKS_H

#include "io/hdf5/compressor.h"
#include "io/hdf5/file.h"

/* Chooses a series' chunk shape: contiguous parts of one record, of at most 2¹⁸ values. Reading a
 * slice then decompresses little else. */
void h5_choose_chunks(H5Series *series);

enum {
    H5_CHUNK_VALUES = 1 << 18,
    H5_MAX_STORED_CHUNK_BYTES = 2 * sizeof(double) * H5_CHUNK_VALUES
};

/* One chunk of a record: the box that it covers, and which of the record's values those are. */
typedef struct {
    hsize_t at[5], extent[5];
    size_t first, count;
} H5Chunk;

int64_t h5_chunk_count(const H5Series *series); /* in one record */
H5Chunk h5_chunk(const H5Series *series, int64_t number);
int64_t h5_chunk_at(const H5Series *series, const hsize_t at[5]); /* the number of that value's */
ChunkFormat h5_chunk_format(const H5Series *series);

/* One record of such a series. */
typedef struct {
    H5File *file;
    const char *name;
    const H5Series *series;
    int64_t index;
    int part; /* tells a ChunkSource which series this is */
} H5Record;

/* Gives the stored bytes of a record's chunks, which stay valid until the next call. The chunks are
 * asked for in order, but that may start again at any time. A failure goes to the record's file. */
typedef struct ChunkSource ChunkSource;
struct ChunkSource {
    bool (*get)(ChunkSource *source, H5Record record, int64_t number, ChunkBytes *stored);
};

/* Writes a record, and makes it the last of its series. */
void h5_write_record(H5Record to, ChunkSource *source);

/* The same, but copies a stored record from this file or another. */
void h5_copy_record(H5Record to, H5Record from);

/* Returns whether the source has the same bytes as a stored record. */
bool h5_record_equals(H5Record stored, ChunkSource *source);

#endif

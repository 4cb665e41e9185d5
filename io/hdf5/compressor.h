/* HDF5's shuffle and deflate filters, on several chunks at once. libdeflate is several times as
 * fast as the zlib in HDF5's own filter, and produces the same format. */
#ifndef WISP_IO_HDF5_COMPRESSOR_H
#define WISP_IO_HDF5_COMPRESSOR_H

#include <stddef.h>

#include "base/error.h"

enum { COMPRESSOR_LANES = 32 };

typedef struct {
    size_t values, value_size; /* of a whole chunk */
    int level;                 /* of deflate; 0 for neither filter */
} ChunkFormat;

typedef struct {
    const void *data;
    size_t size;
} ChunkBytes;

/* The buffers of one thread. */
typedef struct {
    struct libdeflate_compressor *deflate;
    unsigned char *shuffled, *packed;
    size_t capacity; /* of the first, in bytes */
    ChunkFormat format;
    ChunkBytes chunk; /* its input, and then its output */
} CompressorLane;

/* Initialise it to {0}, but for `threads`. Use it at one level only. */
typedef struct {
    int threads; /* 0 for one on each core */
    CompressorLane lanes[COMPRESSOR_LANES];
    CompressorLane zeros; /* its output stands for every chunk of zeros of that size */
} ChunkCompressor;

/* How many chunks it takes at once. */
int compressor_lanes(const ChunkCompressor *c);

/* Replaces each chunk's values, which zeros pad to a whole chunk, by its stored bytes. Those are
 * valid until the next call. */
bool compressor_pack(ChunkCompressor *c, ChunkFormat format, ChunkBytes *chunks, int count,
                     WispError *error);

void compressor_free(ChunkCompressor *c);

#endif

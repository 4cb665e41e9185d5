/* Writing a record as whole chunks, shuffled and deflated here: libdeflate is several times as fast
 * as the zlib behind HDF5's own filter, and makes the same format. */
#ifndef WISP_IO_H5_CHUNKS_H
#define WISP_IO_H5_CHUNKS_H

#include "io/h5.h"

/* Start it as {0}. */
typedef struct {
    struct libdeflate_compressor *compressor;
    unsigned char *shuffled, *packed;
} Packer;

void packer_free(Packer *p);

/* Gives a series of this shape its chunks: unbroken parts of one record, of at most a megabyte or
 * two. A reader of a slice then inflates little else. */
void h5_choose_chunks(H5Series *series);

/* For such a series. A packer serves one level of compression. */
void h5_put_chunks(H5File *f, const char *name, const H5Series *series, int64_t record,
                   const void *values, Packer *p);

#endif

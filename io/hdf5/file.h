/* Wraps the HDF5 calls that frame files need. The first error is sticky, so callers check once. */
#ifndef WISP_IO_HDF5_FILE_H
#define WISP_IO_HDF5_FILE_H

#include <hdf5.h>

#include "base/error.h"
#include "io/hdf5/ordered_file.h"

#define HDF5_MAGIC "\x89HDF\r\n\x1a\n"

/* Bounds the size that a dataset may plausibly claim: deflate compresses by at most 1,032 to 1. */
enum { H5_MAX_COMPRESSION_RATIO = 1100 };

enum { H5_MAX_OPEN_DATASETS = 8 };

typedef struct {
    hid_t id;
    const char *path;
    WispError error;
    OrderedFile *bytes; /* or NULL */
    hid_t open_datasets[H5_MAX_OPEN_DATASETS];
    int open_count;
} H5File;

bool h5_ok(const H5File *f);

/* HDF5's constants, such as H5T_NATIVE_INT, would each call into the library. With this they only
 * start it once, so they may be used anywhere. */
void h5_init(void);
#undef H5OPEN
#define H5OPEN h5_init(),

/* Raw HDF5 calls go between h5_enter and h5_leave, which may nest. They keep other threads out,
 * since most builds of HDF5 are not thread-safe, and turn off its printing of errors. The wrappers
 * below do that themselves. */
typedef struct {
    H5E_auto2_t report;
    void *data;
} H5ErrorHandler;

H5ErrorHandler h5_enter(void);
void h5_leave(H5ErrorHandler before);

/* The first creates an HDF5 file in an empty OrderedFile, with `node_entries` in each B-tree node
 * of a chunk index. The second opens such a file. The path is only for messages. */
void h5_create_ordered(H5File *f, const char *path, OrderedFile *bytes, int node_entries);
void h5_open_ordered(H5File *f, const char *path, OrderedFile *bytes);

/* Both also commit the OrderedFile, unless something has failed. */
void h5_flush(H5File *f);
void h5_close(H5File *f);

/* Returns the size of HDF5's metadata cache, from which nothing is evicted until the file
 * closes. */
int64_t h5_cached_bytes(const H5File *f);

/* Keeps a dataset open until the file is closed. Reopening one takes time in proportion to the size
 * of its B-tree nodes. */
void h5_keep_open(H5File *f, const char *name);

bool h5_exists(const H5File *f, const char *name);

/* Creates later objects in HDF5 1.10's format. A series is then indexed by an extensible array,
 * which grows with its chunks, whereas a B-tree takes a whole node from the start. */
void h5_use_extensible_arrays(H5File *f);

/* Starts a new page, so that the next small objects share it and can change in one atomic write. */
void h5_start_page(H5File *f);

void h5_create_group(H5File *f, const char *name);
void h5_write_text(H5File *f, const char *name, const char *text);
void h5_replace_text(H5File *f, const char *name, const char *text); /* in a single write */

/* Sets an attribute of the named object to `count` values, or to a scalar if that is 0. */
void h5_write_attribute(H5File *f, const char *object, const char *name, hid_t type, int count,
                        const void *values);
void h5_write_text_attribute(H5File *f, const char *object, const char *name, const char *text);

/* Writes a fixed-length ASCII string with no terminator, the only kind that VTK 9.3 reads. */
void h5_write_ascii_attribute(H5File *f, const char *object, const char *name, const char *text);

/* A dataset that grows by records. Axis 0 counts them, and is ignored in `shape`. */
typedef struct {
    int rank;
    hsize_t shape[5], chunk[5];
    hid_t type;
    int level; /* deflate level, applied after a shuffle; 0 for neither */
} H5Series;

/* Creates an empty series, and any missing groups on its path. */
void h5_create_series(H5File *f, const char *name, const H5Series *series);
void h5_truncate_series(H5File *f, const char *name, const H5Series *series, int64_t records);
int h5_deflate_level(H5File *f, const char *name);

/* Rows of a table of doubles, read from `column` on, and where they go in a series. */
typedef struct {
    const double *values;
    int count, width, column;
    int64_t first;  /* the record that the first row becomes */
    int64_t length; /* of the series afterwards */
} Rows;

/* Writes rows to a series of up to three axes. */
void h5_write_rows(H5File *f, const char *name, const H5Series *series, Rows rows);

/* Call these three after h5_enter. h5_checked returns its argument, and records an error if that
 * is negative. h5_release closes an identifier of any kind. h5_open_series opens a series and
 * resizes it to `records`. */
hid_t h5_checked(H5File *f, hid_t result);
void h5_release(H5File *f, hid_t id);
hid_t h5_open_series(H5File *f, const char *name, const H5Series *series, int64_t records);

#endif

/* The HDF5 calls that frame files need, with a sticky error in place of a check on each. */
#ifndef WISP_IO_HDF5_FILE_H
#define WISP_IO_HDF5_FILE_H

#include <hdf5.h>

#include "base/error.h"
#include "io/hdf5/ordered_file.h"

#define HDF5_MAGIC "\x89HDF\r\n\x1a\n"

/* A dataset may claim any shape, but deflate shrinks its bytes by at most 1,032 to 1. */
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

/* Comes before any other use of HDF5, even of a name such as H5T_NATIVE_INT. */
void h5_init(void);

/* The library prints nothing, so HDF5's own reporter is off between enter and leave. The calls
 * below see to that themselves. */
typedef struct {
    H5E_auto2_t report;
    void *data;
} H5ErrorHandler;

H5ErrorHandler h5_mute_errors(void);
void h5_restore_errors(H5ErrorHandler before);

/* In bytes that are empty, with so many entries in a node of a chunk index; and in bytes that were
 * made so. The path is only for messages. */
void h5_create_ordered(H5File *f, const char *path, OrderedFile *bytes, int node_entries);
void h5_open_ordered(H5File *f, const char *path, OrderedFile *bytes);

/* Both commit an ordered file, unless something has failed. */
void h5_flush(H5File *f);
void h5_close(H5File *f);

/* An ordered file keeps all the metadata that it touches in memory, until it is closed. */
int64_t h5_cached_bytes(const H5File *f);

/* Keeps a dataset open until the file is closed. Opening it anew costs time in proportion to the
 * size of its B-tree's nodes. */
void h5_keep_open(H5File *f, const char *name);

bool h5_exists(const H5File *f, const char *name);

/* Objects that are made from now on have HDF5 1.10's format. A series then has an extensible array
 * as its index, which grows with its chunks, where a B-tree takes a whole node from the start. */
void h5_use_extensible_arrays(H5File *f);

/* The small objects that are made next share a page, and so can change in one write. */
void h5_start_page(H5File *f);

void h5_create_group(H5File *f, const char *name);
void h5_write_text(H5File *f, const char *name, const char *text);
void h5_replace_text(H5File *f, const char *name, const char *text); /* in a single write */

/* Sets an attribute of the named object to `count` values, or to a scalar if that is 0. */
void h5_write_attribute(H5File *f, const char *object, const char *name, hid_t type, int count,
                        const void *values);
void h5_write_text_attribute(H5File *f, const char *object, const char *name, const char *text);

/* ASCII of fixed length with no terminator, which is the only kind that VTK 9.3 reads. */
void h5_write_ascii_attribute(H5File *f, const char *object, const char *name, const char *text);

/* A dataset that grows by records. Axis 0 counts them, and is ignored in `shape`. */
typedef struct {
    int rank;
    hsize_t shape[5], chunk[5];
    hid_t type;
    int level; /* of deflate, after a shuffle; 0 for neither */
} H5Series;

/* Makes the groups on the way to it too. */
void h5_create_series(H5File *f, const char *name, const H5Series *series);
void h5_truncate_series(H5File *f, const char *name, const H5Series *series, int64_t records);
int h5_deflate_level(H5File *f, const char *name);

/* A table of doubles from one of its columns on, and its place in a series. */
typedef struct {
    const double *values;
    int count, width, column;
    int64_t first;  /* the record that the first row becomes */
    int64_t length; /* of the series afterwards */
} Rows;

/* For a series of numbers or of vectors. */
void h5_write_rows(H5File *f, const char *name, const H5Series *series, Rows rows);

/* These go between enter and leave. The first passes a result on, and records it if it is a
 * failure. The second closes an identifier of any kind, and the third opens a series with so many
 * records. */
hid_t h5_checked(H5File *f, hid_t result);
void h5_release(H5File *f, hid_t id);
hid_t h5_open_series(H5File *f, const char *name, const H5Series *series, int64_t records);

#endif

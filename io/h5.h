/* The HDF5 calls that frame files need, with a sticky error in place of a check on each. */
#ifndef WISP_IO_H5_H
#define WISP_IO_H5_H

#include <hdf5.h>

#include "base/error.h"

typedef struct {
    hid_t id;
    const char *path;
    WispError error;
} H5File;

/* Comes before any other use of HDF5, even of a name such as H5T_NATIVE_INT. */
void h5_prepare(void);

/* The library prints nothing, so HDF5's own reporter is off between enter and leave. The calls
 * below see to that themselves. */
typedef struct {
    H5E_auto2_t report;
    void *data;
} H5Reporter;

H5Reporter h5_enter(void);
void h5_leave(H5Reporter before);

/* `chunks` is the most that any one dataset is expected to reach. Empties an existing file. */
void h5_create(H5File *f, const char *path, int64_t chunks);
void h5_flush(H5File *f);
void h5_close(H5File *f);

void h5_group(H5File *f, const char *name);
void h5_text(H5File *f, const char *name, const char *text);

/* Sets an attribute of the named object to `count` values, or to a scalar if that is 0. */
void h5_attribute(H5File *f, const char *object, const char *name, hid_t type, int count,
                  const void *values);
void h5_text_attribute(H5File *f, const char *object, const char *name, const char *text);

/* ASCII of fixed length with no terminator, which is the only kind that VTK 9.3 reads. */
void h5_ascii_attribute(H5File *f, const char *object, const char *name, const char *text);

/* A dataset that grows by records. Axis 0 counts them, and is ignored in `shape`. */
typedef struct {
    int rank;
    hsize_t shape[5], chunk[5];
    hid_t type;
    bool compressed;
} H5Series;

/* Makes the groups on the way to it too. */
void h5_series(H5File *f, const char *name, const H5Series *series);
void h5_put_record(H5File *f, const char *name, const H5Series *series, int64_t record,
                   const void *values);

#endif

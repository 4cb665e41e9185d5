/* An HDF5 virtual file driver (VFD) that writes through an OrderedFile, and ranks each write. With
 * its default driver, HDF5 loses earlier records if it is killed while a B-tree node of a chunk
 * index splits: the node may drop entries before its parent points to their new home. This driver
 * writes parents before their children. */
#ifndef WISP_IO_HDF5_DRIVER_H
#define WISP_IO_HDF5_DRIVER_H

#include <hdf5.h>

#include "io/hdf5/ordered_file.h"

enum { TEXT_REFERENCE_BYTES = 16 }; /* the heap reference of a variable-length string */

/* Sets this driver on a file access property list. `file` must outlive whatever is opened with
 * it. */
herr_t h5_driver_use(hid_t access, OrderedFile *file);

#endif

/* An HDF5 file driver over an OrderedFile, which gives each of HDF5's writes its rank.
 *
 * HDF5 alone loses earlier records to a kill while a node of a chunk index splits: the node may
 * give up entries before its parent knows where they went. Here parents change before their
 * children. */
#ifndef WISP_IO_HDF5_DRIVER_H
#define WISP_IO_HDF5_DRIVER_H

#include <hdf5.h>

#include "io/hdf5/ordered_file.h"

enum { TEXT_REFERENCE_BYTES = 16 }; /* what a dataset holds of a string of any length */

/* Makes a file access list use it. The file must outlive all that is opened so. */
herr_t h5_driver_use(hid_t access, OrderedFile *file);

#endif

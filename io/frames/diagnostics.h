/* The group /diagnostics of a frame file, whose time series have a value for every frame. */
#ifndef WISP_IO_FRAMES_DIAGNOSTICS_H
#define WISP_IO_FRAMES_DIAGNOSTICS_H

#include "io/hdf5/file.h"
#include "physics/scene.h"

/* Describes a series of doubles or of vectors, chunked for the `planned` number of records. */
H5Series number_series(int components, int64_t planned);

/* diagnostics_flatten packs a frame's diagnostics into a row of diagnostics_width doubles. Neither
 * of them calls HDF5, nor does diagnostics_bytes. With no `measures`, those are NaN. */
int diagnostics_width(const Scene *scene);
void diagnostics_flatten(const Scene *scene, const WispDiagnostics *d, double divergence_rate,
                         const double *measures, double *row);

/* Estimates the size of the diagnostics in the file of a whole run. */
double diagnostics_bytes(const Scene *scene);

/* These create every series, write rows to them, and shorten them to a number of frames. */
void diagnostics_create(H5File *f, const Scene *scene);
void diagnostics_write(H5File *f, const Scene *scene, Rows rows);
void diagnostics_truncate(H5File *f, const Scene *scene, int64_t frames);

#endif

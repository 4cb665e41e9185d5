/* The group /diagnostics of a frame file: a value of each series for every frame. */
#ifndef WISP_IO_FRAMES_DIAGNOSTICS_H
#define WISP_IO_FRAMES_DIAGNOSTICS_H

#include "io/hdf5/file.h"
#include "physics/scene.h"

/* Records of one double, or of a vector of them, with chunks that suit so many records. */
H5Series number_series(int components, int64_t planned);

/* A frame's diagnostics as one row, of so many doubles. These three leave HDF5 alone. */
int diagnostics_width(const Scene *scene);
void diagnostics_flatten(const Scene *scene, const WispDiagnostics *d, double divergence_rate,
                         double *row);

/* About what they take in the file of the scene's whole run. */
double diagnostics_bytes(const Scene *scene);

void diagnostics_create(H5File *f, const Scene *scene);
void diagnostics_write(H5File *f, const Scene *scene, Rows rows);
void diagnostics_truncate(H5File *f, const Scene *scene, int64_t frames);

#endif

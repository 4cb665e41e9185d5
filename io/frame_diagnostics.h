/* The group /diagnostics of a frame file: a value of each series for every frame. */
#ifndef WISP_IO_FRAME_DIAGNOSTICS_H
#define WISP_IO_FRAME_DIAGNOSTICS_H

#include "io/h5.h"
#include "physics/scene.h"

/* Records of one double, or of a vector of them. */
H5Series number_series(int components);

/* A frame's diagnostics as one row, of so many doubles. These two leave HDF5 alone. */
int diagnostics_width(const Scene *scene);
void diagnostics_flatten(const Scene *scene, const WispDiagnostics *d, double *row);

void diagnostics_create(H5File *f, const Scene *scene);
void diagnostics_put(H5File *f, const Scene *scene, int64_t first, Rows rows);
void diagnostics_cut(H5File *f, const Scene *scene, int64_t frames);

#endif

/* Reads the corners of a polygon from a table of x and y, such as an airfoil's .dat file. */
#ifndef WISP_IO_MESH_OUTLINE_H
#define WISP_IO_MESH_OUTLINE_H

#include "physics/mesh/prism.h"

/* Selig's format goes once round the outline. Lednicer's starts with the numbers of points on the
 * upper and the lower surface, and gives each from the leading edge. Lines of text may come first.
 * The caller frees outline->points, even after a failure. */
bool outline_read(const char *path, Outline *outline, WispError *error);

#endif

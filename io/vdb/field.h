/* A dense field that goes into an OpenVDB file. The writer reads it through windows, so that it
 * need not be in memory at once. */
#ifndef WISP_IO_VDB_FIELD_H
#define WISP_IO_VDB_FIELD_H

#include "base/fields.h"
#include "base/partition.h"

enum { VDB_BOX_CELLS = 1 << 17 };
#define VDB_COLOR WISP_FIELD_COUNT /* the smoke's linear RGB, as if it were a field */

typedef struct VdbSource VdbSource;
struct VdbSource {
    /* The values in a box of at most VDB_BOX_CELLS, which are valid until the next call. */
    const void *(*fetch)(VdbSource *source, WispField field, Block box);
    bool has_failed; /* since `fetch` returned NULL */
};

typedef struct {
    const WispGrid *grid;
    WispField field; /* or VDB_COLOR */
    WispPrecision precision;
    const void *values; /* as wisp_field_read gives them, unless there is a source */
    VdbSource *source;
    char name[40], unit[24];
    const char *alias;      /* a second name for the same voxels, or NULL */
    float background;       /* of the cells that are not stored */
    double kelvin_per_unit; /* for the temperature of what glows; or 0 */
    bool is_half, is_z_up;
} VdbField;

static inline int vdb_components(const VdbField *f) {
    return f->field == VDB_COLOR ? 3 : field_components(f->field);
}

/* With z up, cell (i, j, k) is voxel (i, nz − 1 − k, j). These convert boxes between the two. */
Block vdb_voxels_of(const VdbField *f, Block cells);
Block vdb_cells_of(const VdbField *f, Block voxels);

typedef struct {
    Block box;
    const void *values; /* NULL once the source has failed */
} VdbWindow;

/* A window that holds at least as much of the box as lies in the grid. */
VdbWindow vdb_window(const VdbField *f, Block box);

/* Moves to the next of the windows that hold the field's values in order. Start with {0}. */
bool vdb_next_window(const VdbField *f, VdbWindow *window);

#endif

/* A dense field that goes into an OpenVDB file. The writer reads it through windows, so that it
 * need not be in memory at once. */
#ifndef WISP_IO_VDB_FIELD_H
#define WISP_IO_VDB_FIELD_H

#include "base/partition.h"
#include "base/types.h"

enum { VDB_BOX_CELLS = 1 << 17 };

typedef struct VdbSource VdbSource;
struct VdbSource {
    /* The values in a box of at most VDB_BOX_CELLS, which are valid until the next call. */
    const void *(*fetch)(VdbSource *source, WispField field, Block box);
    bool has_failed; /* since `fetch` returned NULL */
};

typedef struct {
    const WispGrid *grid;
    WispField field;
    WispPrecision precision;
    const void *values; /* as wisp_field_read gives them, unless there is a source */
    VdbSource *source;
    char name[40];
} VdbField;

typedef struct {
    Block box;
    const void *values; /* NULL once the source has failed */
} VdbWindow;

/* A window that holds at least as much of the box as lies in the grid. */
VdbWindow vdb_window(const VdbField *f, Block box);

/* Moves to the next of the windows that hold the field's values in order. Start with {0}. */
bool vdb_next_window(const VdbField *f, VdbWindow *window);

#endif

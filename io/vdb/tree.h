/* A dense field as OpenVDB's sparse tree, in which the cells that are not zero are active. */
#ifndef WISP_IO_VDB_TREE_H
#define WISP_IO_VDB_TREE_H

#include <stdio.h>

#include "base/error.h"

typedef struct {
    const WispGrid *grid;
    WispField field;
    WispPrecision precision;
    const void *values; /* as wisp_field_read gives them */
} VdbField;

typedef struct {
    int64_t count;
    int32_t low[3], high[3]; /* inclusive; low is above high if there are none */
} VdbActive;

typedef struct VdbTree VdbTree;

/* NULL if memory is short. The field must outlive the tree. */
VdbTree *vdb_tree_create(const VdbField *field);
void vdb_tree_free(VdbTree *tree);

const VdbActive *vdb_tree_active(const VdbTree *tree);

/* Which nodes there are, and then the leaves' values: only the active ones, in zlib blocks. */
void vdb_tree_write_topology(VdbTree *tree, FILE *out);
void vdb_tree_write_values(VdbTree *tree, FILE *out);

#endif

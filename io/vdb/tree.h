/* Writes a dense field as an OpenVDB sparse tree, whose active voxels are the cells that differ
 * from the background. */
#ifndef WISP_IO_VDB_TREE_H
#define WISP_IO_VDB_TREE_H

#include <stdio.h>

#include "base/error.h"
#include "io/vdb/field.h"

typedef struct {
    int64_t count;
    int32_t low[3], high[3]; /* inclusive; low is above high if there are none */
} VdbActive;

typedef struct VdbTree VdbTree;

/* Finds the field's active voxels. Returns NULL if memory is short. The field must outlive the
 * tree. */
VdbTree *vdb_tree_create(const VdbField *field);
void vdb_tree_free(VdbTree *tree);

const VdbActive *vdb_tree_active(const VdbTree *tree);

/* A file has the tree's topology first, and then the leaves' active values in zlib blocks. */
void vdb_tree_write_topology(VdbTree *tree, FILE *out);
void vdb_tree_write_values(VdbTree *tree, FILE *out);

#endif

/* OpenVDB's 5-4-3 tree: the root lists upper nodes of 32³ lower nodes, each of 16³ leaves of 8³
 * cells. Within a node, z varies fastest. */
#include "io/vdb/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { LEAF, LOWER, UPPER };
enum { LEAF_SIDE = 8, LEAF_CELLS = 512, MAX_CHILDREN = 32768 };

/* For each level, log₂ of the children and of the cells along a node's side. */
static const int child_bits[] = {3, 4, 5}, cell_bits[] = {3, 7, 12};

typedef struct {
    int level;
    int64_t corner[3]; /* its lowest cell */
} Node;

typedef struct {
    uint8_t mask[LEAF_CELLS / 8];
    int count; /* of floats */
    float values[3 * LEAF_CELLS];
} Leaf;

struct VdbTree {
    const VdbField *field;
    VdbWindow window;
    VdbActive active;
    z_stream zip;
    int64_t voxels[3], leaves[3];
    bool occupied[]; /* for each leaf, with x fastest */
};

static int children_of(Node node) {
    return 1 << 3 * child_bits[node.level];
}

/* A leaf's children are cells. */
static Node child_of(Node node, int child) {
    const int bits = child_bits[node.level], step = cell_bits[node.level] - bits;
    for (int axis = 0; axis < 3; axis++)
        node.corner[axis] += (child >> (2 - axis) * bits & ((1 << bits) - 1)) << step;
    node.level--;
    return node;
}

static Block one_item(const int64_t at[3]) {
    return (Block){{at[0], at[1], at[2]}, {1, 1, 1}};
}

/* Returns whether the cell is active. NaN is not: it stands for a clipped cell, and for the
 * pressure in a solid. */
static bool read_cell(const VdbTree *t, const int64_t at[3], int components, float *to) {
    const VdbField *f = t->field;
    const void *values = t->window.values;
    const int64_t first = block_index(t->window.box, at[0], at[1], at[2]) * components;
    bool active = false;
    for (int c = 0; c < components; c++) {
        to[c] = f->precision == WISP_F64 ? (float)((const double *)values)[first + c]
                                         : ((const float *)values)[first + c];
        active |= !isnan(to[c]) && (to[c] != f->background || f->field == VDB_COLOR);
    }
    if (f->is_z_up && components == 3 && f->field != VDB_COLOR)
        memcpy(to, (float[]){to[0], 0 - to[2], to[1]}, sizeof(float[3]));
    return active;
}

static bool read_voxel(const VdbTree *t, const int64_t at[3], int components, float *to) {
    return at[0] < t->voxels[0] && at[1] < t->voxels[1] && at[2] < t->voxels[2] &&
           t->window.values &&
           read_cell(t, vdb_cells_of(t->field, one_item(at)).first, components, to);
}

/* The leaves of a lower node follow one another in slabs across x. In 2D, the whole node fits. */
static void show_leaf(VdbTree *t, Node leaf) {
    const int64_t *at = leaf.corner, side = 1 << cell_bits[LOWER];
    if (block_items(block_overlap(t->window.box, vdb_cells_of(t->field, one_item(at)))) > 0)
        return;
    const int64_t width = t->field->grid->cells[2] > LEAF_SIDE ? LEAF_SIDE : side;
    const Block slab = {{at[0] - at[0] % width, at[1] - at[1] % side, at[2] - at[2] % side},
                        {width, side, side}};
    t->window = vdb_window(t->field, vdb_cells_of(t->field, slab));
}

static void read_leaf(VdbTree *t, Node node, Leaf *leaf) {
    const int components = vdb_components(t->field);
    show_leaf(t, node);
    memset(leaf->mask, 0, sizeof leaf->mask);
    leaf->count = 0;
    for (int cell = 0; cell < LEAF_CELLS; cell++)
        if (read_voxel(t, child_of(node, cell).corner, components, leaf->values + leaf->count)) {
            leaf->mask[cell / 8] |= (uint8_t)(1 << cell % 8);
            leaf->count += components;
        }
}

static int64_t leaf_index(const VdbTree *t, int64_t x, int64_t y, int64_t z) {
    return (z * t->leaves[1] + y) * t->leaves[0] + x;
}

static void note_active(VdbTree *t, const int64_t at[3]) {
    t->occupied[leaf_index(t, at[0] / LEAF_SIDE, at[1] / LEAF_SIDE, at[2] / LEAF_SIDE)] = true;
    t->active.count++;
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < t->active.low[axis])
            t->active.low[axis] = (int32_t)at[axis];
        if (at[axis] > t->active.high[axis])
            t->active.high[axis] = (int32_t)at[axis];
    }
}

static void find_active_cells_in_window(VdbTree *t) {
    const int64_t *first = t->window.box.first, *n = t->window.box.count;
    const int components = vdb_components(t->field);
    float value[3];
    int64_t at[3];
    for (at[2] = first[2]; at[2] < first[2] + n[2]; at[2]++)
        for (at[1] = first[1]; at[1] < first[1] + n[1]; at[1]++)
            for (at[0] = first[0]; at[0] < first[0] + n[0]; at[0]++)
                if (read_cell(t, at, components, value))
                    note_active(t, vdb_voxels_of(t->field, one_item(at)).first);
}

static void find_active_cells(VdbTree *t) {
    t->active = (VdbActive){.low = {INT32_MAX, INT32_MAX, INT32_MAX},
                            .high = {INT32_MIN, INT32_MIN, INT32_MIN}};
    while (vdb_next_window(t->field, &t->window))
        find_active_cells_in_window(t);
    t->window = (VdbWindow){0};
}

VdbTree *vdb_tree_create(const VdbField *field) {
    const Block all = vdb_voxels_of(field, block_of_grid(field->grid->cells));
    int64_t leaves[3];
    for (int axis = 0; axis < 3; axis++)
        leaves[axis] = (all.count[axis] + LEAF_SIDE - 1) / LEAF_SIDE;
    VdbTree *t = calloc(1, sizeof *t + (size_t)(leaves[0] * leaves[1] * leaves[2]) * sizeof(bool));
    if (!t || deflateInit(&t->zip, Z_BEST_SPEED) != Z_OK) {
        free(t);
        return NULL;
    }
    t->field = field;
    memcpy(t->voxels, all.count, sizeof all.count);
    memcpy(t->leaves, leaves, sizeof leaves);
    find_active_cells(t);
    return t;
}

void vdb_tree_free(VdbTree *tree) {
    deflateEnd(&tree->zip);
    free(tree);
}

const VdbActive *vdb_tree_active(const VdbTree *tree) {
    return &tree->active;
}

static bool is_occupied(const VdbTree *t, Node node) {
    int64_t low[3], end[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = node.corner[axis] / LEAF_SIDE;
        end[axis] = low[axis] + (1 << cell_bits[node.level]) / LEAF_SIDE;
        if (end[axis] > t->leaves[axis])
            end[axis] = t->leaves[axis];
    }
    for (int64_t z = low[2]; z < end[2]; z++)
        for (int64_t y = low[1]; y < end[1]; y++)
            for (int64_t x = low[0]; x < end[0]; x++)
                if (t->occupied[leaf_index(t, x, y, z)])
                    return true;
    return false;
}

/* Writes a value block: a zero byte, meaning that every inactive value is the background; the size;
 * and the active values. A size of zero or less marks them as uncompressed. */
static void put_block(FILE *out, int64_t size, const void *bytes) {
    fputc(0, out);
    fwrite(&size, sizeof size, 1, out);
    fwrite(bytes, 1, (size_t)llabs(size), out);
}

/* The nearest IEEE binary16, of a value within its range. */
static uint16_t half_of(float value) {
    const int exponent = ilogbf(fmaxf(fabsf(value), 0x1p-14f));
    const long bits = ((exponent + 14) << 10) + lrintf(ldexpf(fabsf(value), 10 - exponent));
    return (uint16_t)(value < 0 ? bits | 0x8000 : bits);
}

static void put_leaf_values(VdbTree *t, Leaf *leaf, FILE *out) {
    Bytef packed[sizeof leaf->values];
    uint16_t halves[3 * LEAF_CELLS];
    const bool is_half = t->field->is_half;
    for (int n = 0; is_half && n < leaf->count; n++)
        halves[n] = half_of(leaf->values[n]);
    Bytef *values = is_half ? (Bytef *)halves : (Bytef *)leaf->values;
    const uInt size = (uInt)leaf->count * (uInt)(is_half ? sizeof *halves : sizeof(float));
    z_stream *zip = &t->zip;
    deflateReset(zip);
    zip->next_in = values;
    zip->next_out = packed;
    zip->avail_in = zip->avail_out = size;
    if (deflate(zip, Z_FINISH) == Z_STREAM_END)
        put_block(out, (int64_t)zip->total_out, packed);
    else
        put_block(out, -(int64_t)size, values);
    zip->next_in = zip->next_out = NULL;
}

/* Writes an internal node: its child mask, and an empty mask and block of tiles. */
static void put_branch(const VdbTree *t, Node node, FILE *out) {
    static const uint8_t no_tiles[MAX_CHILDREN / 8];
    uint8_t mask[MAX_CHILDREN / 8] = {0};
    for (int child = 0; child < children_of(node); child++)
        mask[child / 8] |= (uint8_t)(is_occupied(t, child_of(node, child)) << child % 8);
    fwrite(mask, 1, (size_t)children_of(node) / 8, out);
    fwrite(no_tiles, 1, (size_t)children_of(node) / 8, out);
    if (t->field->is_half) /* an empty block of halves has no size */
        fputc(0, out);
    else
        put_block(out, 0, no_tiles);
}

/* Writes a subtree's topology or its values, depth first. Both passes include each leaf's mask. */
static void put_node(VdbTree *t, Node node, bool values, FILE *out) {
    if (node.level == LEAF) {
        Leaf leaf;
        read_leaf(t, node, &leaf);
        fwrite(leaf.mask, sizeof leaf.mask, 1, out);
        if (values)
            put_leaf_values(t, &leaf, out);
        return;
    }
    if (!values)
        put_branch(t, node, out);
    for (int child = 0; child < children_of(node) && !ferror(out); child++)
        if (is_occupied(t, child_of(node, child)))
            put_node(t, child_of(node, child), values, out);
}

/* Gets child `number` of the root, in key order with z fastest. Returns false past the last. */
static bool root_child(const VdbTree *t, int64_t number, Node *node) {
    const int bits = cell_bits[UPPER];
    node->level = UPPER;
    for (int axis = 2; axis >= 0; axis--) {
        const int64_t along = ((t->voxels[axis] - 1) >> bits) + 1;
        node->corner[axis] = number % along << bits;
        number /= along;
    }
    return number == 0;
}

void vdb_tree_write_topology(VdbTree *tree, FILE *out) {
    const float value = tree->field->background, background[3] = {value, value, value};
    uint32_t buffers = 1, tiles = 0, children = 0;
    Node node;
    for (int64_t n = 0; root_child(tree, n, &node); n++)
        children += is_occupied(tree, node);
    fwrite(&buffers, sizeof buffers, 1, out);
    fwrite(background, sizeof(float), (size_t)vdb_components(tree->field), out);
    fwrite(&tiles, sizeof tiles, 1, out);
    fwrite(&children, sizeof children, 1, out);
    for (int64_t n = 0; root_child(tree, n, &node); n++)
        if (is_occupied(tree, node)) {
            for (int axis = 0; axis < 3; axis++)
                fwrite(&(int32_t){(int32_t)node.corner[axis]}, sizeof(int32_t), 1, out);
            put_node(tree, node, false, out);
        }
}

void vdb_tree_write_values(VdbTree *tree, FILE *out) {
    Node node;
    for (int64_t n = 0; root_child(tree, n, &node); n++)
        if (is_occupied(tree, node))
            put_node(tree, node, true, out);
}

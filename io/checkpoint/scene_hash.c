#include "io/checkpoint/scene_hash.h"

#include <string.h>

#include "io/bits.h"
#include "io/checkpoint/scene_compare.h"
#include "io/scene/referenced_files.h"
#include "io/yaml/document.h"

/* Rounds to a millionth of a cell, so that round-off in placing a mesh does not change the hash. */
static uint64_t vertex_hash(const double x[3], double spacing) {
    uint64_t hash = 1, bits;
    for (int axis = 0; axis < 3; axis++) {
        const double rounded = round(x[axis] / spacing * 1e6) + 0.0; /* −0 becomes 0 */
        memcpy(&bits, &rounded, sizeof bits);
        hash = bits_mix(hash + bits);
    }
    return hash;
}

/* Sums make the hash independent of the order of the triangles, and of each one's first corner. */
int64_t mesh_hash(const Mesh *mesh, double spacing) {
    uint64_t hash = 0;
    for (int64_t n = 0; n < mesh->triangle_count; n++) {
        uint64_t corners[3], edges = 0;
        for (int k = 0; k < 3; k++)
            corners[k] = vertex_hash(mesh->vertices[mesh->triangles[n][k]], spacing);
        for (int k = 0; k < 3; k++)
            edges += bits_mix(corners[k] + 2 * corners[(k + 1) % 3]);
        hash += bits_mix(edges);
    }
    return (int64_t)(hash >> 1);
}

static uint64_t text_hash(uint64_t hash, const char *text) {
    do
        hash = bits_mix(hash + (unsigned char)*text + 1);
    while (*text++);
    return hash;
}

static uint64_t node_hash(uint64_t hash, const Node *node, const char *path) {
    if (scene_key_may_change(path))
        return hash;
    if (node->kind == NODE_TEXT)
        return text_hash(text_hash(hash, path), node->text);
    int index = 0;
    for (const Node *child = node->first; child; child = child->next, index++) {
        char longer[256];
        text_format(longer, sizeof longer, "%s%s%s", path, *path ? "." : "",
                    child->key ? child->key->text : text_of_number(index).text);
        hash = node_hash(hash, child, longer);
    }
    return hash;
}

bool scene_hash(const Scene *scene, const char *yaml, WispPrecision precision, uint64_t *hash,
                WispError *error) {
    Document document = {0};
    const bool parsed = document_parse(&document, yaml, strlen(yaml), "the scene", error);
    *hash = parsed ? node_hash(precision, document.root, "") : 0;
    document_free(&document);
    for (int n = 0; n < scene_shape_count(scene); n++) {
        const Shape *shape = scene_shape(scene, n);
        if (shape_has_mesh(shape))
            *hash = bits_mix(*hash + (uint64_t)mesh_hash(&shape->mesh, scene->grid.spacing));
    }
    return parsed;
}

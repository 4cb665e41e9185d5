#include "io/checkpoint_meshes.h"

#include <string.h>

#include "base/text.h"
#include "io/bits.h"

/* Rounded to a millionth of a cell, so that the last bit of placing a mesh does not count. */
static uint64_t vertex_hash(const double x[3], double spacing) {
    uint64_t hash = 1, bits;
    for (int axis = 0; axis < 3; axis++) {
        const double rounded = round(x[axis] / spacing * 1e6) + 0.0; /* −0 becomes 0 */
        memcpy(&bits, &rounded, sizeof bits);
        hash = bits_mixed(hash + bits);
    }
    return hash;
}

/* Part of the format. Sums leave out the order of the triangles, and the corner where each starts.
 */
static int64_t mesh_hash(const Mesh *mesh, double spacing) {
    uint64_t hash = 0;
    for (int64_t n = 0; n < mesh->triangle_count; n++) {
        uint64_t corners[3], edges = 0;
        for (int k = 0; k < 3; k++)
            corners[k] = vertex_hash(mesh->vertices[mesh->triangles[n][k]], spacing);
        for (int k = 0; k < 3; k++)
            edges += bits_mixed(corners[k] + 2 * corners[(k + 1) % 3]);
        hash += bits_mixed(edges);
    }
    return (int64_t)(hash >> 1);
}

typedef struct {
    CheckpointItems *c;
    Archive archive;
    double spacing;
} MeshVisit;

static bool visit_shape(const MeshVisit *v, const Shape *shape, const char *key) {
    if (shape->kind != SHAPE_MESH)
        return true;
    Phrase name;
    text_format(name.text, sizeof name.text, "meshes/%s", key);
    const ArchivePiece piece = {name.text, ARCHIVE_COUNT, 1, {1}, .count = {1}};
    const int64_t hash = mesh_hash(&shape->mesh, v->spacing);
    int64_t stored = hash;
    return v->archive.move(v->archive.self, &piece, &stored) &&
           (stored == hash ||
            items_refuse(v->c,
                         "cannot resume: the triangles of %s.mesh.file, %s, have changed since "
                         "this checkpoint",
                         key, shape->file));
}

static bool visit_item(const MeshVisit *v, const Shape *shape, const char *list, int index) {
    Phrase key;
    text_format(key.text, sizeof key.text, "%s.%d", list, index);
    return visit_shape(v, shape, key.text);
}

bool checkpoint_visit_meshes(CheckpointItems *c, const Scene *scene, bool restores) {
    const MeshVisit v = {c, items_archive(c, restores), scene->grid.spacing};
    bool sound = true;
    for (int n = 0; sound && n < scene->emitters.count; n++)
        sound = visit_item(&v, &scene_emitter(scene, n)->shape, "emitters", n);
    for (int n = 0; sound && n < scene->obstacles.count; n++)
        sound = visit_item(&v, &scene_obstacle(scene, n)->shape, "obstacles", n);
    return sound && visit_shape(&v, &scene->particles.region, "particles.region");
}

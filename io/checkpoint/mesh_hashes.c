#include "io/checkpoint/mesh_hashes.h"

#include "base/text.h"
#include "io/checkpoint/scene_hash.h"

typedef struct {
    CheckpointFile *c;
    Archive archive;
    double spacing;
} MeshSerializer;

static bool serialize_shape(const MeshSerializer *v, const Shape *shape, const char *key) {
    if (!shape_has_mesh(shape) || !shape->file)
        return true;
    ShortText name;
    text_format(name.text, sizeof name.text, "meshes/%s", key);
    const ArchivePiece piece = {name.text, ARCHIVE_COUNT, 1, {1}, .count = {1}};
    const int64_t hash = mesh_hash(&shape->mesh, v->spacing);
    int64_t stored = hash;
    return v->archive.move(v->archive.self, &piece, &stored) &&
           (stored == hash ||
            checkpoint_refuse(v->c,
                              "cannot resume: the triangles of %s.%s.file, %s, have changed since "
                              "this checkpoint",
                              key, shape->kind == SHAPE_MESH ? "mesh" : "polygon", shape->file));
}

static bool serialize_list_item(const MeshSerializer *v, const Shape *shape, const char *list,
                                int index) {
    ShortText key;
    text_format(key.text, sizeof key.text, "%s.%d", list, index);
    return serialize_shape(v, shape, key.text);
}

bool checkpoint_serialize_meshes(CheckpointFile *c, const Scene *scene, bool restores) {
    const MeshSerializer v = {c, checkpoint_archive(c, restores), scene->grid.spacing};
    bool ok = true;
    for (int n = 0; ok && n < scene->emitters.count; n++)
        ok = serialize_list_item(&v, &scene_emitter(scene, n)->shape, "emitters", n);
    for (int n = 0; ok && n < scene->forces.count; n++)
        ok = serialize_list_item(&v, &scene_force(scene, n)->shape, "forces", n);
    for (int n = 0; ok && n < scene->obstacles.count; n++)
        ok = serialize_list_item(&v, &scene_obstacle(scene, n)->shape, "obstacles", n);
    return ok && serialize_shape(&v, &scene->particles.region, "particles.region");
}

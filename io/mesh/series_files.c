#include "io/mesh/series_files.h"

#include <unistd.h>

#include "io/mesh/read.h"

bool mesh_path_is_series(const char *path) {
    FileSequence names;
    return access(path, F_OK) != 0 && file_sequence_parse(path, &names, &(WispError){0}) &&
           names.has_placeholder;
}

void mesh_turn_upright(Mesh *mesh) {
    for (int64_t n = 0; n < mesh->vertex_count; n++) {
        double *x = mesh->vertices[n];
        const double y = x[1];
        x[1] = x[2];
        x[2] = -y;
    }
}

static bool read_one(const MeshSeries *self, int index, Mesh *mesh, WispError *error) {
    const MeshFiles *files = (const MeshFiles *)self;
    if (!mesh_read(file_sequence_path(&files->names, files->first + index).text, mesh, NULL, error))
        return false;
    if (files->has_z_up)
        mesh_turn_upright(mesh);
    for (int64_t n = 0; n < mesh->vertex_count; n++)
        for (int axis = 0; axis < 3; axis++)
            mesh->vertices[n][axis] = files->shift[axis] + files->scale * mesh->vertices[n][axis];
    return true;
}

static bool count_file(const char *path, int64_t number, const void *data, WispError *error) {
    MeshFiles *files = (MeshFiles *)data;
    (void)path, (void)error;
    files->first = files->series.count++ == 0 || number < files->first ? number : files->first;
    return true;
}

bool mesh_files_find(MeshFiles *files, const char *path, WispError *error) {
    *files = (MeshFiles){{.read = read_one}, .scale = 1};
    if (!file_sequence_parse(path, &files->names, error) ||
        !file_sequence_for_each(&files->names, (NumberRange){0, INT32_MAX, 1}, count_file, files,
                                error))
        return false;
    for (int n = 0; n < files->series.count; n++) {
        const SequencePath name = file_sequence_path(&files->names, files->first + n);
        if (access(name.text, R_OK) != 0)
            return error_set(error, WISP_BAD_INPUT,
                             "%s is missing from its series, or cannot be read", name.text);
    }
    return files->series.count > 0 ||
           error_set(error, WISP_BAD_INPUT, "%s: no file has such a name, as %s would", path,
                     file_sequence_path(&files->names, 1).text);
}

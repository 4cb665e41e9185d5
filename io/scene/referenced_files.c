#include "io/scene/referenced_files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/output_file.h"
#include "base/text.h"
#include "io/mesh/outline.h"
#include "io/mesh/read.h"
#include "io/mesh/series_files.h"
#include "io/scene/initial_frame.h"
#include "io/scene/memory.h"
#include "io/scene/source.h"

typedef struct {
    Scene *scene;
    Warnings *warnings;
    ErrorList *errors;
} Loader;

/* Returns the length of a path up to and including its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Sets `path` to the path to open and to show in messages, and `file` to its absolute form. A node
 * with no line number came from a flag, so its path is relative to the working directory. */
static bool locate(const Loader *l, const Node *node, Path *path, const char **file) {
    const int base = node->line > 0 && node->text[0] != '/' ? folder_length(node->source) : 0;
    if ((size_t)base + strlen(node->text) >= PATH_MAX)
        return node_fail(node, l->errors, "this path is too long");
    text_format(path->text, sizeof path->text, "%.*s%s", base, node->source, node->text);
    const int length = folder_length(path->text);
    char folder[PATH_MAX + 1], absolute[2 * PATH_MAX];
    text_format(folder, sizeof folder, "%.*s.", length, path->text);
    if (!realpath(folder, absolute))
        return true; /* opening it will say why */
    text_append(absolute, sizeof absolute, "%s%s", absolute[1] ? "/" : "", path->text + length);
    *file = scene_copy_text(l->scene, absolute, &l->errors->failure);
    return *file != NULL;
}

static bool read_builtin_mesh(const char *file, const char *name, Mesh *mesh, WispNotes *notes,
                              WispError *error) {
    const char *text = embedded_text(builtin_meshes, name);
    if (text)
        return mesh_read_memory(file, text, strlen(text), mesh, notes, error);
    char names[256] = "";
    for (const EmbeddedFile *other = builtin_meshes; other->name; other++)
        text_append(names, sizeof names, "%s%s", *names ? ", " : "; wisp has ", other->name);
    return error_set(error, WISP_BAD_INPUT, "there is no built-in mesh '%.60s'%s", name, names);
}

static void release_mesh(void *mesh) {
    mesh_free(mesh);
}

/* Places the first mesh, and has the others follow it. */
static void place_mesh(Shape *s, MeshFiles *files) {
    double before[2][3], after[2][3], sizes[2] = {0, 0};
    mesh_bounds(&s->mesh, before[0], before[1]);
    mesh_place(&s->mesh, s->center, s->fit); /* in 2D the centre's z is 0, given or not */
    if (!files)
        return;
    mesh_bounds(&s->mesh, after[0], after[1]);
    for (int axis = 0; axis < 3; axis++) {
        sizes[0] += before[1][axis] - before[0][axis];
        sizes[1] += after[1][axis] - after[0][axis];
    }
    files->scale = sizes[0] > 0 ? sizes[1] / sizes[0] : 1;
    for (int axis = 0; axis < 3; axis++)
        files->shift[axis] = after[0][axis] - files->scale * before[0][axis];
}

/* Sets `path` to that of its first mesh. */
static MeshFiles *find_series(const Loader *l, Shape *s, const Node *node, Path *path) {
    MeshFiles *files = scene_calloc(l->scene, 1, sizeof *files, &l->errors->failure);
    WispError cause = {0};
    if (!files ||
        !(mesh_files_find(files, s->file, &cause) || node_forward_error(node, l->errors, &cause)))
        return NULL;
    files->series.fps = isnan(s->fps) ? l->scene->time.fps : s->fps;
    files->series.loops = s->loops > 0;
    files->has_z_up = s->up > 0;
    text_format(path->text, sizeof path->text, "%.4000s",
                file_sequence_path(&files->names, files->first).text);
    s->series = &files->series;
    if (s->is_free &&
        !node_fail(node, l->errors, "the flow moves a free obstacle, so it cannot be a series"))
        return NULL;
    return files;
}

static bool read_mesh(const Loader *l, Shape *s, const Node *node) {
    static const char scheme[] = "builtin:";
    const bool builtin = strncmp(s->file, scheme, strlen(scheme)) == 0;
    Path path;
    if (!builtin && !locate(l, node, &path, &s->file))
        return false;
    const bool is_series = !builtin && mesh_path_is_series(path.text);
    MeshFiles *files = is_series ? find_series(l, s, node, &path) : NULL;
    if (is_series && !files)
        return false;
    if (!is_series && (s->fps > 0 || s->loops != SCENE_UNSET))
        return node_fail(node, l->errors,
                         "'fps' and 'loop' need a series of files, such as walk_%%04d.obj");
    WispNotes notes = {""};
    WispError cause = {0};
    if (builtin ? !read_builtin_mesh(s->file, s->file + strlen(scheme), &s->mesh, &notes, &cause)
                : !mesh_read(path.text, &s->mesh, &notes, &cause))
        return node_forward_error(node, l->errors, &cause);
    char *rest = notes.text;
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        node_warn(node, l->warnings, "%s", line);
    if (s->up > 0)
        mesh_turn_upright(&s->mesh);
    if (l->errors->count == 0)
        place_mesh(s, files);
    return scene_own(l->scene, &s->mesh, release_mesh, &l->errors->failure) != NULL;
}

/* With no depth it reaches well past the box, so that its ends never count as the nearest wall. */
static void place_prism(const Scene *scene, Shape *s) {
    double low[3], high[3];
    mesh_bounds(&s->mesh, low, high);
    const double scale = isnan(s->chord) ? 1 : s->chord / (high[0] - low[0]);
    const bool is_2d = scene->grid.dimensions == 2, is_through = isnan(s->depth);
    const double size = scene->domain.size[2], middle = scene->domain.origin[2] + size / 2;
    const double depth =
        is_2d        ? 4 * scale * (high[0] - low[0] + high[1] - low[1]) + 40 * scene->grid.spacing
        : is_through ? size + 16 * scene->grid.spacing
                     : s->depth;
    const double z = is_2d ? 0 : is_through || isnan(s->at[0]) ? middle : s->at[2];
    for (int64_t n = 0; n < s->mesh.vertex_count; n++) {
        double *x = s->mesh.vertices[n];
        for (int axis = 0; axis < 2; axis++)
            x[axis] = or_zero(s->at[axis]) + scale * x[axis];
        x[2] = z + depth * x[2];
    }
}

static bool read_polygon(const Loader *l, Shape *s, const Node *node) {
    Outline outline = {s->points.items, s->points.count}, read = {0};
    WispError cause = {0};
    Path path;
    if (s->file && !locate(l, node, &path, &s->file))
        return false;
    const bool ok = (!s->file || outline_read(path.text, &read, &cause)) &&
                    mesh_of_prism(&s->mesh, s->file ? read : outline, -0.5, 0.5, &cause);
    free(read.points);
    if (ok && l->errors->count == 0)
        place_prism(l->scene, s);
    return scene_own(l->scene, &s->mesh, release_mesh, &l->errors->failure) &&
           (ok || node_forward_error(node, l->errors, &cause));
}

static void read_shape(const Loader *l, Shape *s, const Node *node) {
    if (s->kind == SHAPE_POLYGON && node_is_valid_at(node, "polygon") &&
        !s->file != !s->points.count && !error_list_should_stop(l->errors))
        read_polygon(l, s, node_nearest(node, "polygon.file"));
    if (s->kind == SHAPE_MESH && s->file && !error_list_should_stop(l->errors))
        read_mesh(l, s, node_nearest(node, "mesh.file"));
}

/* Reads the meshes of a list whose items begin with a Shape. */
static void read_shapes(const Loader *l, const SceneList *list, size_t item_bytes,
                        const Node *node) {
    const Node *item = node->first;
    for (int n = 0; n < list->count; n++, item = item->next)
        read_shape(l, (Shape *)((char *)list->items + n * item_bytes), item);
}

static void read_initial_frame(const Loader *l, const Node *root) {
    const Node *initial = node_child(root, "initial");
    Path path;
    if (l->scene->initial.file &&
        node_is_valid_at(root, "initial.file initial.frame domain.size") &&
        locate(l, node_child(initial, "file"), &path, &l->scene->initial.file))
        scene_read_initial_frame(l->scene, initial, path.text, l->warnings, l->errors);
}

void scene_read_files(Scene *scene, const Node *root, Warnings *warnings, ErrorList *errors) {
    const Loader l = {scene, warnings, errors};
    read_shapes(&l, &scene->emitters, sizeof(Emitter), node_nearest(root, "emitters"));
    read_shapes(&l, &scene->obstacles, sizeof(Obstacle), node_nearest(root, "obstacles"));
    read_shapes(&l, &scene->forces, sizeof(Force), node_nearest(root, "forces"));
    read_shape(&l, &scene->particles.region, node_nearest(root, "particles.region"));
    read_initial_frame(&l, root);
}

int scene_shape_count(const Scene *scene) {
    return scene->emitters.count + scene->obstacles.count + scene->forces.count + 1;
}

const Shape *scene_shape(const Scene *scene, int index) {
    const int obstacle = index - scene->emitters.count, force = obstacle - scene->obstacles.count;
    return obstacle < 0                        ? &scene_emitter(scene, index)->shape
           : obstacle < scene->obstacles.count ? &scene_obstacle(scene, obstacle)->shape
           : force < scene->forces.count       ? &scene_force(scene, force)->shape
                                               : &scene->particles.region;
}

/* A built-in scene or mesh has no absolute path, and is left out. */
const char *const *scene_list_inputs(Scene *scene, const char *source, WispError *error) {
    const char **list = scene_calloc(scene, scene_shape_count(scene) + 3, sizeof *list, error);
    char absolute[PATH_MAX];
    int count = 0;
    if (!list || (source && realpath(source, absolute) &&
                  !(list[count++] = scene_copy_text(scene, absolute, error))))
        return NULL;
    for (int n = 0; n < scene_shape_count(scene); n++) {
        const Shape *shape = scene_shape(scene, n);
        if (shape->file && shape->file[0] == '/')
            list[count++] = shape->file;
    }
    list[count] = scene->initial.file;
    return list;
}

#include "physics/mesh/series.h"

#include <math.h>
#include <string.h>

#include "physics/mesh/vector3.h"

static bool holds(const MeshInterval *interval, int end, int index) {
    return interval->meshes[end].vertices && interval->indices[end] == index;
}

/* A time at which one mesh stands ends the interval before it, since a step has just come that way.
 */
bool mesh_interval_seek(MeshInterval *interval, const MeshSeries *series, double t,
                        WispError *error) {
    const double place = fmax(t * series->fps, 0), whole = fmax(ceil(place - 1e-9) - 1, 0);
    int wanted[2];
    for (int end = 0; end < 2; end++)
        wanted[end] = (int)(series->loops ? fmod(whole + end, series->count)
                                          : fmin(whole + end, series->count - 1));
    if (!holds(interval, 0, wanted[0]) && holds(interval, 1, wanted[0]))
        *interval = (MeshInterval){{interval->meshes[1], interval->meshes[0]},
                                   {interval->indices[1], interval->indices[0]},
                                   0};
    interval->share = fmin(place - whole, 1);
    for (int end = 0; end < 2; end++) {
        if (holds(interval, end, wanted[end]))
            continue;
        mesh_free(&interval->meshes[end]);
        interval->indices[end] = wanted[end];
        if (!series->read(series, wanted[end], &interval->meshes[end], error))
            return false;
    }
    return true;
}

void mesh_interval_free(MeshInterval *interval) {
    mesh_free(&interval->meshes[0]);
    mesh_free(&interval->meshes[1]);
}

bool mesh_interval_is_matched(const MeshInterval *interval) {
    const Mesh *from = &interval->meshes[0], *to = &interval->meshes[1];
    return from->vertex_count == to->vertex_count && from->triangle_count == to->triangle_count &&
           memcmp(from->triangles, to->triangles,
                  (size_t)from->triangle_count * sizeof *from->triangles) == 0;
}

bool mesh_interval_blend(const MeshInterval *interval, Mesh *mesh, WispError *error) {
    if (!mesh_copy(mesh, &interval->meshes[0], 0, error))
        return false;
    for (int64_t n = 0; n < mesh->vertex_count; n++)
        for (int axis = 0; axis < 3; axis++)
            mesh->vertices[n][axis] +=
                interval->share * (interval->meshes[1].vertices[n][axis] - mesh->vertices[n][axis]);
    return true;
}

static double distance_between(const double x[3], const double y[3]) {
    return length(minus(vector3_of(x), vector3_of(y)));
}

double mesh_interval_travel(const MeshInterval *interval) {
    const Mesh *from = &interval->meshes[0], *to = &interval->meshes[1];
    double travel = 0, corners[2][2][3];
    if (mesh_interval_is_matched(interval)) {
        for (int64_t n = 0; n < from->vertex_count; n++)
            travel = fmax(travel, distance_between(from->vertices[n], to->vertices[n]));
        return travel;
    }
    mesh_bounds(from, corners[0][0], corners[0][1]);
    mesh_bounds(to, corners[1][0], corners[1][1]);
    return fmax(distance_between(corners[0][0], corners[1][0]),
                distance_between(corners[0][1], corners[1][1]));
}

void mesh_interval_shift(const MeshInterval *interval, double shift[3]) {
    const Mesh *from = &interval->meshes[0], *to = &interval->meshes[1];
    const bool is_matched = mesh_interval_is_matched(interval);
    double corners[2][2][3];
    mesh_bounds(from, corners[0][0], corners[0][1]);
    mesh_bounds(to, corners[1][0], corners[1][1]);
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (int64_t n = 0; is_matched && n < from->vertex_count; n++)
            sum += to->vertices[n][axis] - from->vertices[n][axis];
        shift[axis] = is_matched ? sum / (double)from->vertex_count
                                 : (corners[1][0][axis] - corners[0][0][axis] +
                                    corners[1][1][axis] - corners[0][1][axis]) /
                                       2;
    }
}

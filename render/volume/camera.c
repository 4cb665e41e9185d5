#include "render/volume/camera.h"

void box_size(const WispGrid *grid, vec3 size) {
    for (int axis = 0; axis < 3; axis++)
        size[axis] = (float)grid->cells[axis] / (float)longest_cells(grid);
}

static void box_corner(const vec3 size, int corner, vec3 x) {
    for (int axis = 0; axis < 3; axis++)
        x[axis] = corner >> axis & 1 ? size[axis] : 0;
}

/* The camera's axes: right, up and forward. */
static void find_axes(double yaw, double pitch, mat3 axes) {
    const float round = glm_rad((float)remainder(yaw, 360)), down = glm_rad((float)pitch);
    glm_vec3_copy((vec3){-sinf(round) * cosf(down), -sinf(down), -cosf(round) * cosf(down)},
                  axes[2]);
    glm_vec3_crossn(axes[2], GLM_YUP, axes[0]);
    glm_vec3_cross(axes[0], axes[2], axes[1]);
}

/* The distance from which the whole box is visible. It uses the default angles, so that orbiting
 * keeps the distance. A 2D scene leaves room for its colour bar. */
static float framing_distance(const WispGrid *grid, const vec2 tangents) {
    const bool is_2d = grid->dimensions == 2;
    mat3 axes;
    vec3 size, x;
    find_axes(is_2d ? 0 : CAMERA_YAW, is_2d ? 0 : CAMERA_PITCH, axes);
    box_size(grid, size);
    float distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        box_corner(size, corner, x);
        glm_vec3_muladds(size, -0.5f, x);
        const float across =
            fabsf(glm_vec3_dot(x, axes[0])) / tangents[0] / (is_2d ? 0.96f : 0.99f);
        const float up = fabsf(glm_vec3_dot(x, axes[1])) / tangents[1] / (is_2d ? 0.82f : 0.99f);
        distance = fmaxf(distance, fmaxf(across, up) - glm_vec3_dot(x, axes[2]));
    }
    return distance;
}

Camera camera_of(const WispView *view, const WispGrid *grid, double time, float aspect) {
    const float tangent = tanf(glm_rad((float)view->camera.fov) / 2);
    const vec2 tangents = {tangent * fmaxf(aspect, 1), tangent / fminf(aspect, 1)};
    Camera camera = {.focus = framing_distance(grid, tangents) / (float)view->camera.zoom};
    find_axes(view->camera.yaw + view->camera.spin * time, view->camera.pitch, camera.rays);
    for (int axis = 0; axis < 3; axis++)
        camera.eye[axis] =
            (float)((view->camera.target[axis] - grid->origin[axis]) / longest_side(grid)) -
            camera.focus * camera.rays[2][axis];
    glm_vec3_scale(camera.rays[0], tangents[0], camera.rays[0]);
    glm_vec3_scale(camera.rays[1], tangents[1], camera.rays[1]);
    return camera;
}

void camera_point(const Camera *camera, const WispGrid *grid, const float screen[2], float depth,
                  double x[3]) {
    vec3 along;
    glm_mat3_mulv((vec3 *)camera->rays, (vec3){screen[0], screen[1], 1}, along);
    for (int axis = 0; axis < 3; axis++)
        x[axis] = grid->origin[axis] +
                  (double)(camera->eye[axis] + depth * along[axis]) * longest_side(grid);
}

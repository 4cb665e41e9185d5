#include "render/camera.h"

static const float HALF_VIEW = 0.3f; /* the tangent of half the angle across the shorter side */

Camera camera_framing(const WispGrid *grid) {
    const bool flat = grid->dimensions == 2;
    Camera camera = {.size = {(float)grid->cells[0], (float)grid->cells[1], (float)grid->cells[2]},
                     .yaw = flat ? 0 : 0.5f,
                     .pitch = flat ? 0 : 0.2f};
    glm_vec3_divs(camera.size, glm_vec3_max(camera.size), camera.size);
    camera.distance = (flat ? 1.06f : glm_vec3_norm(camera.size)) / 2 / HALF_VIEW;
    return camera;
}

void camera_orbit(Camera *camera, float yaw, float pitch) {
    camera->yaw += yaw;
    camera->pitch = glm_clamp(camera->pitch + pitch, -1.5f, 1.5f);
}

void camera_zoom(Camera *camera, float steps) {
    camera->distance = glm_clamp(camera->distance * powf(0.9f, steps), 0.1f, 20);
}

void camera_rays(const Camera *camera, float aspect, vec3 eye, mat3 rays) {
    vec3 back = {sinf(camera->yaw) * cosf(camera->pitch), sinf(camera->pitch),
                 cosf(camera->yaw) * cosf(camera->pitch)};
    glm_vec3_scale((float *)camera->size, 0.5f, eye);
    glm_vec3_muladds(back, camera->distance, eye);
    glm_vec3_crossn(GLM_YUP, back, rays[0]);
    glm_vec3_cross(back, rays[0], rays[1]);
    glm_vec3_scale(rays[0], HALF_VIEW * fmaxf(aspect, 1), rays[0]);
    glm_vec3_scale(rays[1], HALF_VIEW / fminf(aspect, 1), rays[1]);
    glm_vec3_negate_to(back, rays[2]);
}

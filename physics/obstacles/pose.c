#include "physics/obstacles/pose.h"

#include <math.h>

Pose pose_moved(Pose pose, const double step[TWIST]) {
    const double *turn = step + 3, angle = hypot(hypot(turn[0], turn[1]), turn[2]);
    const double w = cos(angle / 2), scale = angle > 0 ? sin(angle / 2) / angle : 0;
    double *q = pose.orientation, across[3], next[4] = {w * q[0]}, square = 0;
    cross_product(turn, q + 1, across);
    for (int axis = 0; axis < 3; axis++) {
        pose.offset[axis] += step[axis];
        next[0] -= scale * turn[axis] * q[1 + axis];
        next[1 + axis] = w * q[1 + axis] + scale * (q[0] * turn[axis] + across[axis]);
    }
    for (int n = 0; n < 4; n++)
        square += next[n] * next[n];
    for (int n = 0; n < 4 && angle > 0; n++)
        q[n] = next[n] / sqrt(square);
    return pose;
}

/* v + 2 w (q × v) + 2 q × (q × v) */
void pose_turn(const Pose *pose, const double v[3], int inverse, double to[3]) {
    const double *q = pose->orientation, w = inverse ? -q[0] : q[0];
    double once[3], twice[3];
    cross_product(q + 1, v, once);
    cross_product(q + 1, once, twice);
    for (int axis = 0; axis < 3; axis++)
        to[axis] = v[axis] + 2 * (w * once[axis] + twice[axis]);
}

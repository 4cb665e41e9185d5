/* Pose: where a rigid body is, and how it moves, in SI units. */
#ifndef WISP_PHYSICS_OBSTACLES_POSE_H
#define WISP_PHYSICS_OBSTACLES_POSE_H

/* A twist is a velocity and then an angular velocity; a wrench is a force and then a torque. */
enum { TWIST = 6 };

typedef struct {
    double offset[3];      /* of its pivot, from its place at rest */
    double orientation[4]; /* a unit quaternion: w, x, y, z */
    double twist[TWIST];
} Pose;

/* Moves it by the first three of `step`, and turns it by the rotation vector in the rest. */
Pose pose_moved(Pose pose, const double step[TWIST]);

/* to = R v, or with `inverse` the reverse. The two may be one array. */
void pose_turn(const Pose *pose, const double v[3], int inverse, double to[3]);

static inline void cross_product(const double u[3], const double v[3], double to[3]) {
    for (int axis = 0; axis < 3; axis++)
        to[axis] = u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3];
}

#endif

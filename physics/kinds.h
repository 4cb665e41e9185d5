/* The choices that a scene makes. For kernels and host. */
#ifndef WISP_PHYSICS_KINDS_H
#define WISP_PHYSICS_KINDS_H

typedef enum { SIDE_SLIP, SIDE_OPEN } SideType;
typedef enum { SHAPE_SPHERE, SHAPE_BOX, SHAPE_CYLINDER, SHAPE_KINDS } ShapeKind;
typedef enum { ADVECTION_MACCORMACK, ADVECTION_SEMI_LAGRANGIAN } Advection;

#endif

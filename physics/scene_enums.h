/* The scene's enumerations. For kernels and host. */
#ifndef WISP_PHYSICS_SCENE_ENUMS_H
#define WISP_PHYSICS_SCENE_ENUMS_H

/* The scalars that a scene describes: density and temperature, in the order of WispField. */
enum { SCALAR_FIELDS = 2 };

typedef enum { MODEL_SMOKE, MODEL_SCHROEDINGER } ModelKind;
typedef enum { SIDE_SLIP, SIDE_OPEN, SIDE_WALL, SIDE_PERIODIC, SIDE_INFLOW } SideType;
typedef enum { SHAPE_SPHERE, SHAPE_BOX, SHAPE_CYLINDER, SHAPE_SDF, SHAPE_MESH } ShapeKind;
typedef enum {
    ADVECTION_AUTO,
    ADVECTION_MACCORMACK,
    ADVECTION_SEMI_LAGRANGIAN,
    ADVECTION_CONSERVATIVE
} Advection;

#endif

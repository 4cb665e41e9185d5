/* The scene's enumerations. For kernels and host. */
#ifndef WISP_PHYSICS_SCENE_ENUMS_H
#define WISP_PHYSICS_SCENE_ENUMS_H

/* Density and temperature come first, in the order of WispField, and the named scalars follow. */
enum { BUILT_IN_SCALARS = 2, MAX_SCALARS = BUILT_IN_SCALARS + 50 };

typedef enum { MODEL_SMOKE, MODEL_SCHROEDINGER } ModelKind;
typedef enum { SIDE_SLIP, SIDE_OPEN, SIDE_WALL, SIDE_PERIODIC, SIDE_INFLOW } SideType;
typedef enum {
    SHAPE_SPHERE,
    SHAPE_BOX,
    SHAPE_CYLINDER,
    SHAPE_SDF,
    SHAPE_MESH,
    SHAPE_POLYGON /* becomes a mesh, so no kernel sees it */
} ShapeKind;
typedef enum { TURBULENCE_NONE, TURBULENCE_VREMAN } Turbulence;
typedef enum {
    ADVECTION_AUTO,
    ADVECTION_MACCORMACK,
    ADVECTION_SEMI_LAGRANGIAN,
    ADVECTION_CONSERVATIVE
} Advection;

#endif

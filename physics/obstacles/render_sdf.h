/* The obstacles alone, as a signed distance for pictures, on a finer grid over the scene's box. */
#ifndef WISP_PHYSICS_OBSTACLES_RENDER_SDF_H
#define WISP_PHYSICS_OBSTACLES_RENDER_SDF_H

#include "base/view.h"
#include "engine/engine.h"
#include "physics/scene.h"

typedef struct RenderSdf RenderSdf;

/* The engine and the scene must outlive it. A lack of memory does not harm the engine. */
RenderSdf *render_sdf_create(Engine *e, const Scene *scene, int fineness, WispError *error);
void render_sdf_destroy(RenderSdf *s);

/* A float for each of its cells, in those cells, and at most WISP_SCENERY_FAR. */
bool render_sdf_read(RenderSdf *s, double t, WispTarget to, WispError *error);

/* Gives a free obstacle the pose that the diagnostics have for it. */
void render_sdf_place(RenderSdf *s, int obstacle, const double position[3],
                      const double orientation[4]);

#endif

/* Simulation: runs a scene's model frame by frame. It splits frames into steps, keeps the counts,
 * and detects a blow-up.
 *
 * On an engine with several ranks, every call that takes an error is collective. Fields are read
 * and written as this rank's block, and particles as its share of the slots. */
#ifndef WISP_PHYSICS_SIMULATION_H
#define WISP_PHYSICS_SIMULATION_H

#include "base/archive.h"
#include "base/arrays.h"
#include "base/view.h"
#include "engine/engine.h"
#include "physics/scene.h"
#include "physics/simulation_report.h"

typedef struct Simulation Simulation;

/* The engine's memory that the scene needs. Fails, before any allocation, if it cannot run. */
bool simulation_fits(Engine *e, const Scene *scene, MemoryEstimate *footprint, WispError *error);

/* At frame 0. The engine and the scene must outlive it. */
Simulation *simulation_create(Engine *e, const Scene *scene, WispError *error);
void simulation_destroy(Simulation *s);

/* To the next frame, or part of the way if that takes longer than `seconds` on the clock. After a
 * failure this and the two calls below fail with the same error. */
bool simulation_advance_for(Simulation *s, double seconds, WispError *error);

static inline bool simulation_advance(Simulation *s, WispError *error) {
    return simulation_advance_for(s, (double)INFINITY, error);
}

/* Every diagnostic is finite, or this fails. Unless it is NULL, `measures` gets a row for those of
 * the scene with which the simulation was created; see diagnostics/measures.h. */
bool simulation_diagnose(Simulation *s, WispDiagnostics *diagnostics, double *measures,
                         WispError *error);

/* Fills `to` as simulation_read does, for a field of the scene's statistics. */
bool simulation_read_statistic(Simulation *s, WispField field, WispStatistic which, void *to,
                               WispError *error);

/* Goes on with a scene that scene_may_replace has accepted. That must outlive its use, and the
 * first scene still the simulation. */
bool simulation_set_scene(Simulation *s, const Scene *scene, bool has_new_emitters,
                          WispError *error);

/* The largest |div u| of any cell, 1/s; NaN after a failure. */
double simulation_divergence_rate(Simulation *s);

/* Fills `to` with Reals, laid out as in a frame file. */
bool simulation_read(Simulation *s, WispField field, void *to, WispError *error);
bool simulation_read_output(Simulation *s, WispField field, void *to, WispError *error);

/* Sets a field from the same layout. If it refuses the values, nothing changes. */
bool simulation_write(Simulation *s, WispField field, const void *from, WispError *error);

/* The same two for an array in the engine's memory. Values that are the field's own change nothing.
 */
bool simulation_read_array(Simulation *s, WispField field, WispAddress to, WispError *error);
bool simulation_write_array(Simulation *s, WispField field, WispAddress from, WispError *error);

/* Adds an acceleration, laid out as the velocity in the engine's memory, for the next frame. */
bool simulation_add_force(Simulation *s, WispAddress acceleration, WispError *error);

/* Fills `to` with [count][3] Reals, in metres; NaN where a particle is not in use. */
bool simulation_read_particles(Simulation *s, void *to, WispError *error);

/* Fills a target of the channel's size. The particles' span is 0 to 0, and `span` may be NULL. A
 * target that cannot be written does not harm the simulation. */
bool simulation_show(Simulation *s, WispChannel channel, WispTarget to, WispSpan *span,
                     WispError *error);

/* The stir acts during the next frame, and replaces any that was asked for before. */
bool simulation_stir(Simulation *s, const WispStir *stir, WispError *error);

/* Saves all of its state, or restores that into a new simulation of the same scene. If the archive
 * fails, so does this, and the archive has the cause. A failed save leaves the simulation usable.
 */
bool simulation_serialize(Simulation *s, const Archive *archive, WispError *error);

/* Where an obstacle is now, as its measures have it. */
void simulation_locate(const Simulation *s, int obstacle, double position[3],
                       double orientation[4]);

WispProgress simulation_progress(const Simulation *s);
DiffusionMisses simulation_diffusion_misses(const Simulation *s);

#endif

/* wisp: a simulation engine. This is the C library's public header.
 *
 * A call that can fail takes a WispError, and returns false or NULL after filling it in. The
 * library never prints, exits or aborts. Objects may be used from any thread, but an engine and
 * its simulations from only one at a time. Every close, free and destroy accepts NULL. */
#ifndef WISP_H
#define WISP_H

#include <stddef.h>

#include "base/types.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *wisp_version(void);

/* Engines */

typedef struct WispEngine WispEngine;

/* Describes each device of each engine, or why an engine cannot run. Returns how many it wrote. */
int wisp_engine_list(WispPrecision precision, WispEngineInfo *list, int capacity);

WispEngine *wisp_engine_open(const WispEngineOptions *options, WispError *error);
const WispEngineInfo *wisp_engine_info(const WispEngine *engine);
void wisp_engine_close(WispEngine *engine); /* after its simulations */

/* Checks the engine against known answers, one check at a time. */
int wisp_selftest_count(const WispEngine *engine);
WispCheck wisp_selftest_run(const WispEngine *engine, int index);

/* Bytes a second that the engine reads and writes, measured on two arrays of `bytes` each. */
double wisp_engine_bandwidth(WispEngine *engine, int64_t bytes, WispError *error);

/* Matrix files: Matrix Market, .npy, HDF5 (file.h5:/path) and text tables */

/* Tells the format by content. Coordinates give a sparse matrix, and all else a dense one. Notes
 * are added to `notes`, which may be NULL, each with a newline. After a failure `A` is empty. */
bool wisp_matrix_read(const char *name, WispMatrix *A, WispNotes *notes, WispError *error);

/* Whether a write would be let through, to ask before a long solve. Leaves nothing behind. */
bool wisp_matrix_can_write(const char *name, bool overwrite, WispError *error);

/* Tells the format by extension. After a failure, an existing file is as it was. */
bool wisp_matrix_write(const char *name, const WispMatrix *A, bool overwrite, WispError *error);

void wisp_matrix_free(WispMatrix *A);

/* Eigenvalues and linear systems
 *
 * Not converging is a result, not a failure. Free a result's matrices with wisp_matrix_free. */

WispPowerOptions wisp_power_defaults(const WispEngine *engine);
bool wisp_power(WispEngine *engine, const WispMatrix *A, const WispPowerOptions *options,
                WispPowerResult *result, WispError *error);

/* The same on n × n numbers, uniform in [0, 1). */
bool wisp_power_random(WispEngine *engine, int64_t n, const WispPowerOptions *options,
                       WispPowerResult *result, WispError *error);

/* A X = B, with B = A·1 if it is NULL. The result holds X only if its verdict is WISP_SOLVED. */
WispSolveOptions wisp_solve_defaults(const WispEngine *engine);
bool wisp_solve(WispEngine *engine, const WispMatrix *A, const WispMatrix *B,
                const WispSolveOptions *options, WispSolveResult *result, WispError *error);

/* Scenes */

typedef struct WispScene WispScene;

/* Replaces one value of a scene as it is read. */
typedef struct {
    const char *key;    /* a path, such as "emitters.0.rate" */
    const char *value;  /* YAML */
    const char *source; /* what an error calls it; NULL for the key */
} WispSetting;

typedef struct {
    WispGrid grid;
    double fps;
    int64_t frames;
    int64_t records;      /* in its frame file */
    int64_t record_reals; /* in each of those */
    int64_t particles;    /* the most in use */
    const char *model;    /* "smoke" or "schroedinger" */
    const char *yaml;     /* with every default written out */
    const char *warnings; /* a line each, or empty */
} WispSceneInfo;

/* `name` is a file, or else a built-in scene. */
WispScene *wisp_scene_load(const char *name, const WispSetting *settings, int count,
                           WispError *error);

/* From YAML text, which errors call `name`. */
WispScene *wisp_scene_parse(const char *text, size_t size, const char *name,
                            const WispSetting *settings, int count, WispError *error);

const WispSceneInfo *wisp_scene_info(const WispScene *scene);
void wisp_scene_free(WispScene *scene); /* after its simulations */

/* The built-in scenes, counted from 0; NULL past the last. */
const char *wisp_builtin_name(int index);
const char *wisp_builtin_text(int index);

/* Gives the bytes that the scene needs on the engine, and fails if they do not fit. */
bool wisp_scene_fits(const WispScene *scene, WispEngine *engine, double *bytes, WispError *error);

/* Simulations */

typedef struct WispSimulation WispSimulation;

WispSimulation *wisp_simulation_create(WispEngine *engine, const WispScene *scene,
                                       WispError *error); /* at frame 0 */
void wisp_simulation_destroy(WispSimulation *simulation);

/* One frame on; it may go past the scene's last. A blow-up is final. */
bool wisp_simulation_advance(WispSimulation *simulation, WispError *error);

WispProgress wisp_simulation_progress(const WispSimulation *simulation);
bool wisp_simulation_diagnose(WispSimulation *simulation, WispDiagnostics *diagnostics,
                              WispError *error);

/* A field at the cell centres, as [nz][ny][nx] or [nz][ny][nx][3], in the engine's precision. */
size_t wisp_field_bytes(const WispSimulation *simulation, WispField field);
bool wisp_field_read(WispSimulation *simulation, WispField field, void *to, size_t bytes,
                     WispError *error);

/* The particles' places as [particles][3], in metres and the engine's precision; NaN where one is
 * not in use. With no particles that is 0 bytes, and `to` may be NULL. */
size_t wisp_particles_bytes(const WispSimulation *simulation);
bool wisp_particles_read(WispSimulation *simulation, void *to, size_t bytes, WispError *error);

/* Frame files */

typedef struct WispExport WispExport;

/* Starts a file, and writes the simulation's present frame as its first record. */
WispExport *wisp_export_open(WispSimulation *simulation, const char *path, bool overwrite,
                             WispError *error);

/* Call it after each advance. It writes the diagnostics, and a record when one is due. */
bool wisp_export_frame(WispExport *file, WispError *error);

/* Makes the last frame a record if it is not one yet. Call it before destroying the simulation. */
bool wisp_export_close(WispExport *file, WispError *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

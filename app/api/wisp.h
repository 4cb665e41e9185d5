/* wisp: a simulation engine. This is the C library's public header.
 *
 * A call that can fail takes a WispError, and returns false or NULL after filling it in. The
 * library never prints, exits or aborts. Objects may be used from any thread, but an engine and
 * its simulations from only one at a time. Every close, free and destroy accepts NULL. */
#ifndef WISP_H
#define WISP_H

#include <stddef.h>

#include "base/types.h"
#include "base/view.h"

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

/* Makes the call in progress fail at its next kernel, and all later calls but the close. Another
 * thread may call this, and so may a signal's handler. */
void wisp_engine_interrupt(WispEngine *engine);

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

/* Refuses an output that would replace the input, under any spelling of either name. */
bool wisp_matrix_spares(const char *output, const char *input, WispError *error);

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
    const WispView *view;
    int obstacles;
    bool obstacles_move;
    bool has_formula_obstacle; /* which is slow to sample finely */
    bool gives_resolution;     /* or leaves it at its default */
    double particle_rate;      /* a second; NaN if all start at once */
    int fields;                /* a bit for each WispField of output.fields */
    bool exports_particles;
    double diagnostics_bytes;  /* about what those take in its frame file */
    const char *const *inputs; /* the files that it was read from, ending with NULL */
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

/* Simulations
 *
 * Here and for pictures, a NULL object or buffer is WISP_BAD_INPUT. A call that takes no WispError
 * gives zero or NaN for it. */

typedef struct WispSimulation WispSimulation;

WispSimulation *wisp_simulation_create(WispEngine *engine, const WispScene *scene,
                                       WispError *error); /* at frame 0 */
void wisp_simulation_destroy(WispSimulation *simulation);

/* One frame on; it may go past the scene's last. A blow-up is final. */
bool wisp_simulation_advance(WispSimulation *simulation, WispError *error);

/* The same, but it returns after the step in which `seconds` have passed on the clock. If the
 * progress shows the same frame, either call goes on with it. A checkpoint may be taken there, and
 * the results are the same wherever it stops. */
bool wisp_simulation_advance_for(WispSimulation *simulation, double seconds, WispError *error);

WispProgress wisp_simulation_progress(const WispSimulation *simulation);
bool wisp_simulation_diagnose(WispSimulation *simulation, WispDiagnostics *diagnostics,
                              WispError *error);

/* The largest |div u| of any cell after the frame's projections, 1/s; NaN after a failure. */
double wisp_simulation_divergence_rate(const WispSimulation *simulation);

/* Gives WISP_NOT_CONVERGED for each way in which a step so far has fallen short, which fails no
 * advance: a sealed region that fills or empties, and a projection or a diffusion solve that missed
 * its tolerance. Either may be NULL. */
void wisp_simulation_judge(const WispSimulation *simulation, WispError *imbalance, WispError *miss);

/* A field at the cell centres, as [nz][ny][nx] or [nz][ny][nx][3], in the engine's precision. */
size_t wisp_field_bytes(const WispSimulation *simulation, WispField field);
bool wisp_field_read(WispSimulation *simulation, WispField field, void *to, size_t bytes,
                     WispError *error);

/* Sets the smoke model's density, temperature or velocity. The velocity is averaged onto the faces
 * of the cells that differ from a read, and then projected. A refusal changes nothing. */
bool wisp_field_write(WispSimulation *simulation, WispField field, const void *from, size_t bytes,
                      WispError *error);

/* The particles' places as [particles][3], in metres and the engine's precision; NaN where one is
 * not in use. With no particles that is 0 bytes, and `to` may be NULL. */
size_t wisp_particles_bytes(const WispSimulation *simulation);
bool wisp_particles_read(WispSimulation *simulation, void *to, size_t bytes, WispError *error);

/* Stirs the fluid during the next frame. A model that cannot carry the speed takes less. */
bool wisp_simulation_stir(WispSimulation *simulation, const WispStir *stir, WispError *error);

/* What pictures are made from */

size_t wisp_channel_bytes(const WispSimulation *simulation, WispChannel channel);

/* Gives a field's span too, unless that is NULL. */
bool wisp_channel_read(WispSimulation *simulation, WispChannel channel, WispTarget to,
                       WispSpan *span, WispError *error);

/* The obstacles alone, on a grid `fineness` times as fine as the scene's and over the same box. The
 * engine and the scene must outlive it. */
typedef struct WispScenery WispScenery;

WispScenery *wisp_scenery_create(WispEngine *engine, const WispScene *scene, int fineness,
                                 WispError *error);
void wisp_scenery_destroy(WispScenery *scenery);

/* The distance from each centre to the nearest obstacle at time t, as [nz][ny][nx], in its own
 * cells: negative inside, and at most WISP_SCENERY_FAR. */
bool wisp_scenery_read(WispScenery *scenery, double t, WispTarget to, WispError *error);

/* Whether the engine is of a kind that may write into OpenGL's buffers. */
bool wisp_gl_offered(const WispEngine *engine);

/* A refusal is WISP_UNAVAILABLE, and harms nothing. These, and a read into such a buffer, need an
 * OpenGL context that has the buffer to be current. When a read returns, the buffer is whole. */
WispGlBuffer *wisp_gl_share(WispEngine *engine, unsigned buffer, WispError *error);
void wisp_gl_release(WispEngine *engine, WispGlBuffer *buffer);

/* Checkpoints: all of a simulation, so that it goes on to the same bits */

/* Replaces the file all or nothing, and syncs it. */
bool wisp_checkpoint_write(WispSimulation *simulation, const char *path, WispError *error);

/* The scene may differ from the checkpoint's only in time.frames and view. */
WispSimulation *wisp_checkpoint_read(WispEngine *engine, const WispScene *scene, const char *path,
                                     WispError *error);

/* OpenVDB files: one for each frame that a frame file would keep */

typedef struct WispVdb WispVdb;

/* `pattern` is such as "f_%04d.vdb". It checks the names, and writes nothing yet. Files that are
 * overwritten stay until the close, and for good if its `error` already holds a failure. */
WispVdb *wisp_vdb_open(const WispScene *scene, const char *pattern, bool overwrite,
                       WispError *error);

/* Call it at the first frame and after each advance. A file is written, on a thread of its own, if
 * one is due or the frame `is_last`; never twice in a row for one frame. */
bool wisp_vdb_frame(WispVdb *files, WispSimulation *simulation, bool is_last, WispError *error);

/* Both wait until all that was asked for is on the disk. */
bool wisp_vdb_drain(WispVdb *files, WispError *error);
bool wisp_vdb_close(WispVdb *files, WispError *error);

/* Frame files */

typedef struct WispExport WispExport;

enum { WISP_USUAL_COMPRESSION = -1 };

typedef struct {
    bool overwrite;
    int compression;  /* deflate's level, from 0 for none to 9; or the usual one */
    WispNotes *notes; /* for warnings; may be NULL */
} WispExportOptions;

/* Starts a file and its XDMF side file, with a simulation's frame 0 as the first record. A file
 * that is overwritten stays, and the run goes to PATH.wisp-new, until the run is closed without a
 * failure or has a checkpoint at the scene's last frame. */
WispExport *wisp_export_open(WispSimulation *simulation, const char *path,
                             const WispExportOptions *options, WispError *error);

/* Takes up a file where its checkpoint stands, or at frame 0 if it has none or is not there, and
 * makes the simulation for it, to destroy even after a failure. No record is dropped, and a
 * refusal changes nothing. */
WispExport *wisp_export_resume(WispEngine *engine, const WispScene *scene, const char *path,
                               const WispExportOptions *options, WispSimulation **simulation,
                               WispError *error);

/* OpenVDB files for an export that was just resumed. Only files that its run wrote are replaced. */
WispVdb *wisp_vdb_resume(const WispExport *file, const char *pattern, WispError *error);

/* Call it after each advance. It takes the diagnostics, and a record when one is due. A thread
 * writes them, so a failure to write comes from a later call. */
bool wisp_export_frame(WispExport *file, WispError *error);

/* Syncs the file, and then writes the checkpoint beside it. */
bool wisp_export_checkpoint(WispExport *file, WispError *error);

/* Makes the last frame a record if it is not one yet. Call it before destroying the simulation.
 * If `error` already holds a failure, the run counts as failed. In a forked child it does nothing.
 */
bool wisp_export_close(WispExport *file, WispError *error);

/* Reading one, which may still be growing. */
typedef struct WispFrames WispFrames;

typedef struct {
    WispGrid grid;
    int64_t records;   /* that were whole when it was opened; at least 1 */
    int fields;        /* a bit for each WispField that it holds */
    int channels;      /* a bit for each WispChannel that those give */
    int64_t particles; /* 0 if it holds none */
    const char *yaml;  /* its scene */
} WispFramesInfo;

/* Whether the file is meant as one, sound or not, and not as a scene. */
bool wisp_frames_recognise(const char *path);

WispFrames *wisp_frames_open(const char *path, WispError *error);
const WispFramesInfo *wisp_frames_info(const WispFrames *frames);
void wisp_frames_close(WispFrames *frames);

/* The record of a frame, of which −1 is the last; and the frame and the time of a record. */
bool wisp_frames_find(WispFrames *frames, int64_t frame, int64_t *record, WispError *error);
bool wisp_frames_when(WispFrames *frames, int64_t record, int64_t *frame, double *time,
                      WispError *error);

/* As wisp_channel_read, to the host, whose buffer may be larger than it needs. */
bool wisp_frames_channel(WispFrames *frames, int64_t record, WispChannel channel, WispTarget to,
                         WispSpan *span, WispError *error);

/* Its scene for a viewer: only the box, the timing, the obstacles and the view. An obstacle whose
 * mesh is no longer there is left out, with a warning. */
WispScene *wisp_frames_scene(const WispFrames *frames, const WispSetting *settings, int count,
                             WispError *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

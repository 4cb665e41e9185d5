/* wisp: a simulation engine. This is the C library's public header.
 *
 * A call that can fail takes a WispError, and returns false or NULL after filling it in. The
 * library never prints, exits or aborts. Objects may be used from any thread, but an engine and
 * its simulations from only one at a time. Every close, free and destroy accepts NULL. */
#ifndef WISP_H
#define WISP_H

#include <stddef.h>

#include "base/arrays.h"
#include "base/types.h"
#include "base/view.h"

#include "base/chart.h"
#include "base/series.h"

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
void wisp_engine_close(WispEngine *engine); /* destroy its simulations first */

/* Lets what is created afterwards outgrow the card, in CUDA managed memory. Other engines refuse.
 */
bool wisp_engine_use_unified_memory(WispEngine *engine, WispError *error);

/* Makes the call in progress fail at its next kernel, and all later calls until
 * wisp_engine_recover. It is safe to call from another thread or a signal handler. */
void wisp_engine_interrupt(WispEngine *engine);

/* Clears an interrupt, or an error that bad input or a lack of memory has left on the engine.
 * Returns false if the device has failed. A simulation that has met the error does not recover, nor
 * does an engine with several ranks. */
bool wisp_engine_recover(WispEngine *engine);

/* Checks the engine against known answers, one check at a time. */
int wisp_selftest_count(const WispEngine *engine);
WispCheck wisp_selftest_run(const WispEngine *engine, int index);

/* Measures the memory bandwidth, in bytes read and written per second, on two arrays of `bytes`
 * each. */
double wisp_engine_bandwidth(WispEngine *engine, int64_t bytes, WispError *error);

/* Ranks: one computation in several MPI processes
 *
 * On an engine with several ranks, the calls on simulations, checkpoints, exports and solvers that
 * take a WispError are collective, as is wisp_simulation_divergence_rate. Every rank makes them in
 * the same order, and gets the same result and error. Only rank 0 touches their files. Only these
 * calls load MPI, and a NULL communicator stands for a process that runs alone. */

typedef struct WispCommunicator WispCommunicator;

/* All ranks that the launcher started. If the program has not initialised MPI, this does, and
 * closing the communicator finalises it. */
WispCommunicator *wisp_communicator_world(WispError *error);

/* A duplicate of the program's own communicator, given as MPI_Comm_c2f(comm). */
WispCommunicator *wisp_communicator_from_mpi(int handle, WispError *error);

void wisp_communicator_close(WispCommunicator *communicator); /* close its engines first */
int wisp_communicator_rank(const WispCommunicator *communicator);
int wisp_communicator_size(const WispCommunicator *communicator);

/* If any rank's `error` holds a failure, gives all ranks the first of those, and returns false.
 * Call it after work that may fail on some ranks alone, such as wisp_scene_load. */
bool wisp_communicator_agree(WispCommunicator *communicator, WispError *error);

typedef enum {
    WISP_DEVICE_BY_RANK, /* the ranks of a machine take its cards in turn */
    WISP_DEVICE_AS_GIVEN /* in the options, which may differ between the ranks */
} WispPlacement;

/* Opens the same engine on every rank. With 0 threads and no OMP_NUM_THREADS, the ranks of a
 * machine share its cores. */
WispEngine *wisp_engine_open_on(WispCommunicator *communicator, const WispEngineOptions *options,
                                WispPlacement placement, WispError *error);

/* Matrix files: Matrix Market, .npy, HDF5 (file.h5:/path) and text tables */

/* Reads a matrix, and detects the format from the content. A coordinate file gives a sparse matrix,
 * and any other a dense one. Notes are appended to `notes`, a line each; it may be NULL. After a
 * failure `A` is empty. */
bool wisp_matrix_read(const char *name, WispMatrix *A, WispNotes *notes, WispError *error);

/* Checks that wisp_matrix_write would accept the name, as before a long solve. Leaves no file. */
bool wisp_matrix_can_write(const char *name, bool overwrite, WispError *error);

/* Fails if writing `output` would replace `input`, however either name is spelled. */
bool wisp_matrix_spares(const char *output, const char *input, WispError *error);

/* Writes a matrix in the format of the extension. After a failure, an existing file is
 * unchanged. */
bool wisp_matrix_write(const char *name, const WispMatrix *A, bool overwrite, WispError *error);

void wisp_matrix_free(WispMatrix *A);

/* Eigenvalues and linear systems
 *
 * Not converging is a result, not a failure. Free a result's matrices with wisp_matrix_free. */

WispPowerOptions wisp_power_defaults(const WispEngine *engine);
bool wisp_power(WispEngine *engine, const WispMatrix *A, const WispPowerOptions *options,
                WispPowerResult *result, WispError *error);

/* The same for A v = λ M v, and for any end of the spectrum. M is Hermitian and positive definite,
 * or with a shift semidefinite; NULL stands for I. A shift needs WISP_WHICH_LARGEST. */
bool wisp_eigenpairs(WispEngine *engine, const WispMatrix *A, const WispMatrix *M, WispWhich which,
                     const WispPowerOptions *options, WispPowerResult *result, WispError *error);

/* As wisp_power, on an n × n matrix of random numbers, uniform in [0, 1). */
bool wisp_power_random(WispEngine *engine, int64_t n, const WispPowerOptions *options,
                       WispPowerResult *result, WispError *error);

/* Solves A X = B, with B = A·1 if it is NULL. The result holds X only if its verdict is
 * WISP_SOLVED. */
WispSolveOptions wisp_solve_defaults(const WispEngine *engine);
bool wisp_solve(WispEngine *engine, const WispMatrix *A, const WispMatrix *B,
                const WispSolveOptions *options, WispSolveResult *result, WispError *error);

/* A solver keeps its factors or its preconditioner from one solve to the next; the first solve
 * makes them. The engine, and the storage of A unchanged, must outlive it. */
typedef struct WispSolver WispSolver;
WispSolver *wisp_solver_create(WispEngine *engine, const WispMatrix *A,
                               const WispSolveOptions *options, WispPreconditioner preconditioner,
                               WispError *error);
bool wisp_solver_solve(WispSolver *solver, const WispMatrix *B, WispSolveResult *result,
                       WispError *error);
void wisp_solver_destroy(WispSolver *solver); /* takes NULL */

/* What the engine's last solve or eigenvalue search tried, and why. It is valid until the next. */
WispAttempts wisp_engine_attempts(const WispEngine *engine);

/* Has those calls report their progress, on the caller's thread. The monitor must not use the
 * engine, but for wisp_engine_interrupt. NULL ends the reports. */
void wisp_engine_monitor(WispEngine *engine, WispMonitor *monitor, void *context);

/* Arrays on an engine, and kernels that are compiled at run time
 *
 * The engine does its work in order, but perhaps after a call has returned. On several ranks these
 * calls are not collective: each rank has its own arrays. */

WispMemoryInfo wisp_memory_info(const WispEngine *engine);

/* Uninitialised memory, or 0. Free it with the same size, before the engine is closed. Neither call
 * waits for a device, once a block of that size has been freed; wisp_memory_trim releases those. */
WispAddress wisp_memory_allocate(WispEngine *engine, int64_t bytes, WispError *error);
void wisp_memory_free(WispEngine *engine, WispAddress address, int64_t bytes);
void wisp_memory_trim(WispEngine *engine);

bool wisp_memory_upload(WispEngine *engine, WispAddress to, const void *from, int64_t bytes,
                        WispError *error);

/* Both wait for the engine. */
bool wisp_memory_download(WispEngine *engine, void *to, WispAddress from, int64_t bytes,
                          WispError *error);
bool wisp_engine_synchronize(WispEngine *engine, WispError *error);

/* Compiles a kernel, or finds it in the disk cache. It lasts until the engine is closed. A mistake
 * is WISP_BAD_INPUT, with the compiler's messages on several lines. */
WispKernel *wisp_kernel_compile(WispEngine *engine, const WispKernelSource *source,
                                WispError *error);

/* A reduction writes its values at `result`, which is otherwise ignored. */
bool wisp_kernel_launch(WispEngine *engine, const WispKernel *kernel, const WispBox *box,
                        const void *arguments, WispAddress result, WispError *error);

/* C = A B, where C overlaps neither. All three are real, or all complex. */
bool wisp_array_multiply(WispEngine *engine, const WispArray *C, const WispArray *A,
                         const WispArray *B, WispError *error);

/* A complex transform may be in place. Real values must start on a whole Complex, and the inverse
 * of a real transform overwrites `from`. */
bool wisp_array_transform(WispEngine *engine, WispAddress to, WispAddress from,
                          const WispTransform *transform, WispError *error);

/* As wisp_solve and wisp_eigenpairs. X is stored by columns with no gaps, and the result's own `x`
 * stays empty. The preconditioner approximates A⁻¹, and may be NULL. */
bool wisp_operator_solve(WispEngine *engine, const WispOperator *A,
                         const WispOperator *preconditioner, WispAddress X, const WispArray *B,
                         const WispSolveOptions *options, WispSolveResult *result,
                         WispError *error);
bool wisp_operator_eigenpairs(WispEngine *engine, const WispOperator *A, WispWhich which,
                              const WispPowerOptions *options, WispPowerResult *result,
                              WispError *error);

/* Scenes */

typedef struct WispScene WispScene;

/* Replaces one value of a scene as it is read. */
typedef struct {
    const char *key;    /* a path, such as "emitters.0.rate" */
    const char *value;  /* YAML */
    const char *source; /* its name in error messages; NULL to use the key */
} WispSetting;

typedef struct {
    WispGrid grid;
    double fps;
    int64_t frames;
    int64_t records;      /* in its frame file */
    int64_t record_reals; /* the real numbers in each record */
    int64_t particles;    /* the most in use */
    const char *model;    /* "smoke" or "schroedinger" */
    const char *yaml;     /* with every default written out */
    const char *warnings; /* a line each, or empty */
    const WispView *view;
    int obstacles;
    bool obstacles_move;
    bool has_formula_obstacle; /* which is slow to sample finely */
    bool gives_resolution;     /* false if domain.resolution is left at its default */
    double particle_rate;      /* per second; NaN if all start at once */
    int fields;                /* a bit for each WispField of output.fields */
    bool exports_particles;
    double diagnostics_bytes;  /* their approximate size in its frame file */
    const char *const *inputs; /* the files that it was read from, ending with NULL */
    int scalars;               /* how many named ones it has */
    const char *const *scalar_names;
    uint64_t named_fields; /* a bit for each of those, from 0, that is in output.fields */
    int probes;
    WispGrid
        output_grid; /* of its records and its channels: that of output.detail, or else `grid` */
} WispSceneInfo;

/* Loads a scene from the file `name`, or else the built-in scene of that name. */
WispScene *wisp_scene_load(const char *name, const WispSetting *settings, int count,
                           WispError *error);

/* Loads a scene from YAML text, which error messages call `name`. */
WispScene *wisp_scene_parse(const char *text, size_t size, const char *name,
                            const WispSetting *settings, int count, WispError *error);

const WispSceneInfo *wisp_scene_info(const WispScene *scene);

/* Its view at time t. That of WispSceneInfo is at 0. */
WispView wisp_scene_view(const WispScene *scene, double t);

/* Lists its constant numbers, but for those of the grid, the timing, the solver, the probes and
 * the camera. Returns how many it wrote. Their keys can be set in a copy of WispSceneInfo.yaml. */
int wisp_scene_numbers(const WispScene *scene, WispNumber *list, int capacity);

/* The names of its obstacles and its probes, in the order of WispDiagnostics; NULL past the last.
 */
const char *wisp_scene_obstacle_name(const WispScene *scene, int index);
const char *wisp_scene_probe_name(const WispScene *scene, int index);

/* The index of the obstacle with that name, or −1. */
int wisp_scene_find_obstacle(const WispScene *scene, const char *name);

void wisp_scene_free(WispScene *scene); /* destroy its simulations first */

/* The built-in scenes, counted from 0; NULL past the last. */
const char *wisp_builtin_name(int index);
const char *wisp_builtin_text(int index);

/* Gives the bytes that the scene needs on the engine, or on one rank of it, and fails if they do
 * not fit. */
bool wisp_scene_fits(const WispScene *scene, WispEngine *engine, double *bytes, WispError *error);

/* Simulations
 *
 * In this section and the next, a NULL object or buffer is WISP_BAD_INPUT. A call that takes no
 * WispError returns zero or NaN instead. */

typedef struct WispSimulation WispSimulation;

WispSimulation *wisp_simulation_create(WispEngine *engine, const WispScene *scene,
                                       WispError *error); /* at frame 0 */
void wisp_simulation_destroy(WispSimulation *simulation);

/* Advances by one frame, even past the scene's last. A simulation cannot recover from a blow-up. */
bool wisp_simulation_advance(WispSimulation *simulation, WispError *error);

/* The same, but returns after the step during which `seconds` of wall-clock time have passed. If
 * the progress still shows the same frame, either call continues that frame. A checkpoint may be
 * written in between, and the results do not depend on where it stops. */
bool wisp_simulation_advance_for(WispSimulation *simulation, double seconds, WispError *error);

WispProgress wisp_simulation_progress(const WispSimulation *simulation);
bool wisp_simulation_diagnose(WispSimulation *simulation, WispDiagnostics *diagnostics,
                              WispError *error);

/* All else that the scene measures: budgets, flow rates, torques, heat, bodies, lines, and named
 * scalars at probes. The values are those of the last wisp_simulation_diagnose. The first call
 * lists them, and the second finds one by its name or returns NULL. */
const WispMeasure *wisp_simulation_measures(const WispSimulation *simulation, int *count);
const WispMeasure *wisp_simulation_measure(const WispSimulation *simulation, const char *name);

/* Changes values of the scene between two frames, as docs/scenes.md allows. If it refuses any, none
 * changes. A checkpoint keeps them. */
bool wisp_simulation_set(WispSimulation *simulation, const WispSetting *settings, int count,
                         WispError *error);

/* The same for a whole scene, which it copies. */
bool wisp_simulation_set_scene(WispSimulation *simulation, const WispScene *scene,
                               WispError *error);

/* Takes an obstacle steadily to this `offset` and this angle by the end of the next frame, and
 * leaves it there. Either may be NULL, and then follows the scene as before. */
bool wisp_simulation_move(WispSimulation *simulation, const char *obstacle, const double offset[3],
                          const double *degrees, WispError *error);

/* Its scene with those changes. It is valid until the next change. */
const WispScene *wisp_simulation_scene(const WispSimulation *simulation);

/* The largest |div u| of any cell after the frame's projections, 1/s; NaN after a failure. */
double wisp_simulation_divergence_rate(const WispSimulation *simulation);

/* Reports convergence problems of the steps so far, which do not make an advance fail. `imbalance`
 * gets WISP_NOT_CONVERGED if a sealed region has a net inflow or outflow, and `miss` does if a
 * projection or a diffusion solve missed its tolerance. Either may be NULL. */
void wisp_simulation_judge(const WispSimulation *simulation, WispError *imbalance, WispError *miss);

/* What this rank holds, which may be nothing; on one rank, everything. */
typedef struct {
    int64_t first[3], count[3]; /* the cells, along x, y and z */
    int64_t first_particle, particles;
} WispBlock;

WispBlock wisp_simulation_block(const WispSimulation *simulation);

/* A field at the cell centres of that block, as [nz][ny][nx] or [nz][ny][nx][3], in the engine's
 * precision. */
size_t wisp_field_bytes(const WispSimulation *simulation, WispField field);
bool wisp_field_read(WispSimulation *simulation, WispField field, void *to, size_t bytes,
                     WispError *error);

/* The same on the scene's output_grid, as a record holds it. */
WispBlock wisp_output_block(const WispSimulation *simulation);
size_t wisp_output_bytes(const WispSimulation *simulation, WispField field);
bool wisp_output_read(WispSimulation *simulation, WispField field, void *to, size_t bytes,
                      WispError *error);

/* As wisp_field_read, for the mean or the rms of a field of output.statistics; NaN before those
 * begin. */
bool wisp_statistic_read(WispSimulation *simulation, WispField field, WispStatistic which, void *to,
                         size_t bytes, WispError *error);

/* Sets one of the smoke model's scalars, or its velocity. The velocity is averaged onto the faces
 * of those cells that differ from what wisp_field_read gives, and is then projected. A call that is
 * refused changes nothing. */
bool wisp_field_write(WispSimulation *simulation, WispField field, const void *from, size_t bytes,
                      WispError *error);

/* The same two for an array on the simulation's engine. Only a velocity that is written passes
 * through the host. Writing the values that were just read changes nothing. */
bool wisp_field_read_array(WispSimulation *simulation, WispField field, WispAddress to,
                           size_t bytes, WispError *error);
bool wisp_field_write_array(WispSimulation *simulation, WispField field, WispAddress from,
                            size_t bytes, WispError *error);

/* Adds an acceleration, in m/s², that acts during the next frame. It is an array on the engine,
 * laid out as the velocity. */
bool wisp_simulation_add_force(WispSimulation *simulation, WispAddress acceleration, size_t bytes,
                               WispError *error);

/* The block's particles' positions as [particles][3], in metres and the engine's precision; NaN for
 * one that is not in use. With no particles that is 0 bytes, and `to` may be NULL. */
size_t wisp_particles_bytes(const WispSimulation *simulation);
bool wisp_particles_read(WispSimulation *simulation, void *to, size_t bytes, WispError *error);

/* Stirs the fluid during the next frame. A model that cannot represent the speed uses a lower
 * one. */
bool wisp_simulation_stir(WispSimulation *simulation, const WispStir *stir, WispError *error);

/* Data for rendering, on one rank only */

/* Draws the simulation as `wisp render` would, into sRGB bytes as [height][width][3] from the top
 * row down. A NULL view is the scene's own. `notes` may be NULL. It loads OpenGL, and leaves the
 * thread with no current context. */
bool wisp_simulation_draw(WispSimulation *simulation, const WispView *view, int width, int height,
                          unsigned char *rgb, WispNotes *notes, WispError *error);

/* Gives three sRGB bytes for each value, and grey for NaN. It completes `scale`, and needs no
 * OpenGL. */
bool wisp_colorize(const double *values, size_t count, WispColorScale *scale, unsigned char *rgb,
                   WispError *error);

size_t wisp_channel_bytes(const WispSimulation *simulation, WispChannel channel);

/* Reads a channel as floats: a field on the output_grid, and a scalar less its ambient value. For a
 * field, `span` gets its range of values, unless it is NULL. */
bool wisp_channel_read(WispSimulation *simulation, WispChannel channel, WispTarget to,
                       WispSpan *span, WispError *error);

/* The obstacles' signed distance field, over the scene's box on a grid `fineness` times as fine as
 * the scene's. The engine and the scene must outlive it. */
typedef struct WispScenery WispScenery;

WispScenery *wisp_scenery_create(WispEngine *engine, const WispScene *scene, int fineness,
                                 WispError *error);
void wisp_scenery_destroy(WispScenery *scenery);

/* Puts its free obstacles where they are in a simulation of its scene. */
void wisp_scenery_follow(WispScenery *scenery, const WispSimulation *simulation);

/* Reads the distance from each cell centre to the nearest obstacle at time t, as [nz][ny][nx], in
 * cells of the fine grid. It is negative inside, and at most WISP_SCENERY_FAR. */
bool wisp_scenery_read(WispScenery *scenery, double t, WispTarget to, WispError *error);

/* Whether this kind of engine supports OpenGL interop: writing directly into OpenGL buffers. */
bool wisp_gl_offered(const WispEngine *engine);

/* Shares an OpenGL buffer with the engine. If the driver refuses, the error is WISP_UNAVAILABLE and
 * the engine stays usable. Both calls, and a read into such a buffer, need a current OpenGL context
 * that has the buffer. A read has finished writing the buffer when it returns. */
WispGlBuffer *wisp_gl_share(WispEngine *engine, unsigned buffer, WispError *error);
void wisp_gl_release(WispEngine *engine, WispGlBuffer *buffer);

/* Checkpoints: a simulation's whole state, from which it continues bit for bit */

/* Replaces the file atomically, and syncs it to disk. */
bool wisp_checkpoint_write(WispSimulation *simulation, const char *path, WispError *error);

/* The scene may differ from the checkpoint's only in time.frames and view. */
WispSimulation *wisp_checkpoint_read(WispEngine *engine, const WispScene *scene, const char *path,
                                     WispError *error);

/* OpenVDB files: one for each frame that a frame file would keep */

typedef struct WispVdb WispVdb;

/* Checks the names of a pattern such as "f_%04d.vdb", and writes nothing yet. Files to be
 * overwritten stay until wisp_vdb_close, and are kept if its `error` already holds a failure. */
WispVdb *wisp_vdb_open(const WispScene *scene, const char *pattern, bool overwrite,
                       WispError *error);

/* The same for a simulation on this engine, which may have several ranks. */
WispVdb *wisp_vdb_open_on(const WispEngine *engine, const WispScene *scene, const char *pattern,
                          bool overwrite, WispError *error);

typedef struct {
    const char *fields; /* the grids, such as "density,flame,color"; NULL for the usual ones */
    bool half;          /* half floats */
    bool clips;         /* keeps only the cells whose density or flame is above `clip` */
    double clip;
    bool z_up; /* (x, y, z) becomes (x, −z, y) */
} WispVdbOptions;

/* Call it before the first frame, if at all, and alike on every rank. */
bool wisp_vdb_configure(WispVdb *files, const WispVdbOptions *options, WispError *error);

/* Call it at the first frame and after each advance. It writes a file if one is due or the frame
 * `is_last`; on one rank, in a background thread. A second call at the same frame writes nothing.
 */
bool wisp_vdb_frame(WispVdb *files, WispSimulation *simulation, bool is_last, WispError *error);

/* Both wait until every queued file is on disk. */
bool wisp_vdb_drain(WispVdb *files, WispError *error);
bool wisp_vdb_close(WispVdb *files, WispError *error);

/* Frame files */

typedef struct WispExport WispExport;

enum { WISP_USUAL_COMPRESSION = -1 };

typedef struct {
    bool overwrite;
    int compression;  /* deflate's level, from 0 (none) to 9, or WISP_USUAL_COMPRESSION */
    WispNotes *notes; /* for warnings; may be NULL */
} WispExportOptions;

/* Creates a frame file and its XDMF sidecar, with the simulation's frame 0 as the first record.
 * When it overwrites a file, the run goes to PATH.wisp-new, and the old file stays until the run is
 * closed without a failure or has a checkpoint at the scene's last frame. */
WispExport *wisp_export_open(WispSimulation *simulation, const char *path,
                             const WispExportOptions *options, WispError *error);

/* Resumes a frame file from its checkpoint, or from frame 0 if either is missing. It creates
 * `*simulation`, which the caller must destroy even after a failure. No record is dropped, and a
 * call that is refused changes nothing. */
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

/* Writes the last frame as a record if it is not one yet, and closes the file. Call it before
 * destroying the simulation. If `error` already holds a failure, the run counts as failed. In a
 * forked child it does nothing. */
bool wisp_export_close(WispExport *file, WispError *error);

/* Writing a program's own fields as a frame file. The scene gives the grid, the frame rate, the
 * fields and the view, and must outlive the writer. */
typedef struct WispWriter WispWriter;

WispWriter *wisp_writer_open(const WispScene *scene, WispPrecision precision, const char *path,
                             bool overwrite, WispError *error);

/* Appends a frame: the scene's output.fields in the order of WispField, each as wisp_field_read
 * gives it. The first creates the file, or replaces it. */
bool wisp_writer_append(WispWriter *writer, const void *fields, size_t bytes, WispError *error);
bool wisp_writer_close(WispWriter *writer, WispError *error);

/* Reading a frame file, which may still be growing */
typedef struct WispFrames WispFrames;

typedef struct {
    WispGrid grid;
    int64_t records;       /* those complete when it was opened; at least 1 */
    int fields;            /* a bit for each WispField that it holds */
    int channels;          /* a bit for each WispChannel that can be read from it */
    int64_t particles;     /* 0 if it holds none */
    const char *yaml;      /* its scene */
    uint64_t named_fields; /* a bit for each named scalar, from 0, that it holds */
} WispFramesInfo;

/* Whether the path names a frame file, even a damaged one, rather than a scene. */
bool wisp_frames_recognise(const char *path);

WispFrames *wisp_frames_open(const char *path, WispError *error);
const WispFramesInfo *wisp_frames_info(const WispFrames *frames);
void wisp_frames_close(WispFrames *frames);

/* The first finds the record of a frame, where −1 means the last. The second gives a record's frame
 * and time. */
bool wisp_frames_find(WispFrames *frames, int64_t frame, int64_t *record, WispError *error);
bool wisp_frames_when(WispFrames *frames, int64_t record, int64_t *frame, double *time,
                      WispError *error);

/* Like wisp_channel_read, but only into a host buffer, which may be larger than needed. */
bool wisp_frames_channel(WispFrames *frames, int64_t record, WispChannel channel, WispTarget to,
                         WispSpan *span, WispError *error);

/* As wisp_scenery_follow, for one frame. */
void wisp_frames_place(WispFrames *frames, int64_t frame, WispScenery *scenery);

/* Loads the stored scene for a viewer: only the box, the timing, the obstacles and the view. An
 * obstacle whose mesh file is missing is left out, with a warning. */
WispScene *wisp_frames_scene(const WispFrames *frames, const WispSetting *settings, int count,
                             WispError *error);

/* OpenVDB files for the records from `first` to `last`. Write each with wisp_vdb_record, in order,
 * and then call wisp_vdb_close. */
WispVdb *wisp_vdb_open_frames(WispFrames *frames, int64_t first, int64_t last, const char *pattern,
                              bool overwrite, WispError *error);
bool wisp_vdb_record(WispVdb *files, WispFrames *frames, int64_t record, WispError *error);

/* The first lists the diagnostics; the list lasts until the file is closed. The second reads
 * `count` rows of one, from frame `first` on, as [count][points][components]. */
const WispSeriesList *wisp_frames_series(WispFrames *frames, WispError *error);
bool wisp_frames_read_series(WispFrames *frames, const char *name, int64_t first, int64_t count,
                             double *values, WispError *error);

/* Draws a chart into a .png, .svg or .pdf file, and completes its size. It loads cairo, and needs
 * no OpenGL. */
bool wisp_chart_write(WispChart *chart, const char *path, bool overwrite, WispError *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

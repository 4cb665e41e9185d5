/* A module is one engine in one precision, such as cpu-f32.so. It exports only this table. */
#ifndef WISP_APP_API_MODULE_H
#define WISP_APP_API_MODULE_H

#include "base/archive.h"
#include "base/arrays.h"
#include "base/communicator.h"
#include "base/solver_log.h"
#include "base/view.h"
#include "physics/scene.h"
#include "physics/simulation_report.h"

/* Raise it with any change to the table, or to a struct that passes through it. */
enum { MODULE_VERSION = 12 };

#ifndef WISP_ENGINE_STRUCT
typedef struct AnyEngine Engine;
#endif
typedef struct LinearSystem LinearSystem;
typedef struct Runtime Runtime;
typedef struct Simulation Simulation;
typedef struct RenderSdf RenderSdf;

typedef struct {
    int version;

    int (*engine_device_count)(WispError *error);
    Engine *(*engine_create)(int device, int threads, WispError *error);
    void (*engine_describe)(Engine *e, WispEngineInfo *info);
    bool (*engine_use_unified_memory)(Engine *e, WispError *error);
    void (*engine_join)(Engine *e, Communicator *communicator);
    void (*engine_leave)(Engine *e);
    void (*engine_destroy)(Engine *e);
    void (*engine_interrupt)(Engine *e);
    SolverLog *(*engine_log)(Engine *e);
    void (*host_tasks_limit)(Engine *e, int threads);
    void (*host_lock_share)(void *mutex);
    double (*engine_bandwidth)(Engine *e, int64_t bytes, WispError *error);

    int (*check_count)(void);
    void (*check_report)(Engine *e, int index, WispCheck *report);

    Runtime *(*runtime_create)(Engine *e, WispError *error);
    void (*runtime_destroy)(Runtime *r);
    WispMemoryInfo (*runtime_describe)(Engine *e);
    WispAddress (*runtime_allocate)(Runtime *r, int64_t bytes, WispError *error);
    void (*runtime_free)(Runtime *r, WispAddress address, int64_t bytes);
    void (*runtime_trim)(Runtime *r);
    bool (*runtime_upload)(Runtime *r, WispAddress to, const void *from, int64_t bytes,
                           WispError *error);
    bool (*runtime_download)(Runtime *r, void *to, WispAddress from, int64_t bytes,
                             WispError *error);
    bool (*runtime_synchronize)(Runtime *r, WispError *error);
    bool (*runtime_recover)(Engine *e);
    WispKernel *(*runtime_compile)(Runtime *r, const WispKernelSource *source, WispError *error);
    bool (*runtime_launch)(Runtime *r, const WispKernel *kernel, const WispBox *box,
                           const void *arguments, WispAddress result, WispError *error);
    bool (*runtime_multiply)(Runtime *r, const WispArray *C, const WispArray *A, const WispArray *B,
                             WispError *error);
    bool (*runtime_transform)(Runtime *r, WispAddress to, WispAddress from,
                              const WispTransform *transform, WispError *error);

    bool (*resident_solve)(Engine *e, const WispOperator *A, const WispOperator *preconditioner,
                           WispAddress X, const WispArray *B, const WispSolveOptions *options,
                           WispSolveResult *result, WispError *error);
    bool (*spectrum_of_operator)(Engine *e, const WispOperator *A, WispWhich which,
                                 const WispPowerOptions *options, WispPowerResult *result,
                                 WispError *error);
    bool (*spectrum_of_matrix)(Engine *e, const WispMatrix *A, const WispMatrix *M, WispWhich which,
                               const WispPowerOptions *options, WispPowerResult *result,
                               WispError *error);
    bool (*spectrum_of_random)(Engine *e, int64_t n, const WispPowerOptions *options,
                               WispPowerResult *result, WispError *error);
    LinearSystem *(*linear_system_create)(Engine *e, const WispMatrix *A,
                                          const WispSolveOptions *options,
                                          WispPreconditioner preconditioner, WispError *error);
    bool (*linear_system_solve)(LinearSystem *s, const WispMatrix *B, WispSolveResult *result,
                                WispError *error);
    void (*linear_system_destroy)(LinearSystem *s);

    bool (*simulation_fits)(Engine *e, const Scene *scene, MemoryEstimate *footprint,
                            WispError *error);
    Simulation *(*simulation_create)(Engine *e, const Scene *scene, WispError *error);
    bool (*simulation_advance_for)(Simulation *s, double seconds, WispError *error);
    bool (*simulation_diagnose)(Simulation *s, WispDiagnostics *diagnostics, double *measures,
                                WispError *error);
    bool (*simulation_read_statistic)(Simulation *s, WispField field, WispStatistic which, void *to,
                                      WispError *error);
    bool (*simulation_set_scene)(Simulation *s, const Scene *scene, bool has_new_emitters,
                                 WispError *error);
    void (*simulation_locate)(const Simulation *s, int obstacle, double position[3],
                              double orientation[4]);
    double (*simulation_divergence_rate)(Simulation *s);
    bool (*simulation_read)(Simulation *s, WispField field, void *to, WispError *error);
    bool (*simulation_read_output)(Simulation *s, WispField field, void *to, WispError *error);
    bool (*simulation_write)(Simulation *s, WispField field, const void *from, WispError *error);
    bool (*simulation_read_array)(Simulation *s, WispField field, WispAddress to, WispError *error);
    bool (*simulation_write_array)(Simulation *s, WispField field, WispAddress from,
                                   WispError *error);
    bool (*simulation_add_force)(Simulation *s, WispAddress acceleration, WispError *error);
    bool (*simulation_read_particles)(Simulation *s, void *to, WispError *error);
    bool (*simulation_show)(Simulation *s, WispChannel channel, WispTarget to, WispSpan *span,
                            WispError *error);
    bool (*simulation_stir)(Simulation *s, const WispStir *stir, WispError *error);
    bool (*simulation_serialize)(Simulation *s, const Archive *archive, WispError *error);
    WispProgress (*simulation_progress)(const Simulation *s);
    DiffusionMisses (*simulation_diffusion_misses)(const Simulation *s);
    void (*simulation_destroy)(Simulation *s);

    RenderSdf *(*render_sdf_create)(Engine *e, const Scene *scene, int fineness, WispError *error);
    bool (*render_sdf_read)(RenderSdf *s, double t, WispTarget to, WispError *error);
    void (*render_sdf_place)(RenderSdf *s, int obstacle, const double position[3],
                             const double orientation[4]);
    void (*render_sdf_destroy)(RenderSdf *s);

    bool (*gl_buffer_offered)(void);
    WispGlBuffer *(*gl_buffer_share)(Engine *e, unsigned name, WispError *error);
    void (*gl_buffer_release)(Engine *e, WispGlBuffer *buffer);
} Module;

#endif

/* The plain data that passes between the layers of wisp, and out through wisp.h. */
#ifndef WISP_BASE_TYPES_H
#define WISP_BASE_TYPES_H

#include <stdbool.h>
#include <stdint.h>

/* Each status is also the exit status of the wisp command. */
typedef enum {
    WISP_OK = 0,
    WISP_FAILED = 1,        /* disk, device, blow-up */
    WISP_BAD_INPUT = 2,     /* or past a limit, such as the free memory */
    WISP_UNAVAILABLE = 3,   /* the engine or the display */
    WISP_NOT_CONVERGED = 4, /* or a singular matrix */
} WispStatus;

/* Initialise it to {0}. It keeps the first failure that it is given. */
typedef struct {
    WispStatus status;
    char message[2048]; /* where it failed, why, and what to do about it */
} WispError;

typedef enum { WISP_F32, WISP_F64 } WispPrecision;

typedef struct {
    const char *name; /* "auto" (or NULL), "gpu", or a module's name such as "cpu" */
    int device;       /* counted from 0 within that engine */
    WispPrecision precision;
    int threads; /* 0 for OpenMP's default */
} WispEngineOptions;

/* One device of one engine, or why the engine cannot run here. */
typedef struct {
    char name[32];
    int index;
    char device[160];
    char libraries[256];
    bool is_gpu;
    int threads; /* host threads; 0 if the engine uses none */
    WispPrecision precision;
    int64_t free_bytes;
    char reason[512]; /* empty if it can run */
} WispEngineInfo;

/* A box of cubic cells. In 2D, cells[2] is 1. */
typedef struct {
    int dimensions;
    int64_t cells[3];
    double origin[3]; /* the lowest corner, m */
    double spacing;   /* m */
} WispGrid;

typedef enum {
    WISP_DENSITY,
    WISP_TEMPERATURE,
    WISP_VELOCITY,
    WISP_PRESSURE,
    WISP_VORTICITY,
    WISP_SOLID, /* the volume fraction of obstacles in each cell */
    WISP_FIELD_COUNT
} WispField;

/* A scene's nth named scalar is the WispField WISP_NAMED_SCALAR + n, and that WispChannel too. */
enum { WISP_NAMED_SCALAR = WISP_FIELD_COUNT + 1 };

typedef enum { WISP_MEAN, WISP_RMS, WISP_STATISTIC_COUNT } WispStatistic;

/* One more series of the diagnostics, such as a budget's term or a torque. */
typedef struct {
    const char *name; /* its path under /diagnostics in a frame file, such as "totals/co2" */
    const char *unit;
    int points;           /* of a line probe; 0 for any other series */
    int components;       /* 1, 3, or for a quaternion 4 */
    const double *values; /* the components of each point in turn */
} WispMeasure;

/* The values of the fields at one point. */
typedef struct {
    double density, temperature, pressure, velocity[3], vorticity[3];
} WispProbe;

/* The diagnostics of one frame. The arrays belong to the simulation, and are valid until it
 * advances. */
typedef struct {
    double time;                /* s */
    double smoke;               /* ∫ density */
    double kinetic_energy;      /* ⟨|u|²⟩/2 */
    double enstrophy;           /* ⟨|ω|²⟩/2 */
    double max_speed;           /* m/s */
    double steps;               /* time steps in this frame */
    double divergence;          /* ‖div u‖ after a projection / before it; the frame's worst */
    double pressure_iterations; /* the mean over the frame's steps */
    double heat_flux[3][2];     /* mean inward flux, K m/s, by axis and end; NaN if not heated */
    /* The force on each obstacle, per unit fluid density, and in 2D per unit depth. */
    const double (*forces)[3];
    const WispProbe *probes;
    int obstacle_count, probe_count;
} WispDiagnostics;

typedef enum {
    WISP_PHASE_EMIT,
    WISP_PHASE_ADVECT,
    WISP_PHASE_FORCES,
    WISP_PHASE_PROJECT,
    WISP_PHASE_MEASURE,
    WISP_PHASE_FFT,
    WISP_PHASE_PARTICLES,
    WISP_PHASE_COUNT
} WispPhase;

/* Totals of a simulation so far. */
typedef struct {
    int64_t frame;
    int64_t steps;
    int64_t pressure_iterations;
    int64_t missed_projections;     /* those that stopped short of the tolerance */
    int64_t unbalanced_projections; /* those that found a sealed region filling or emptying */
    /* For the first unbalanced projection: the volume gained per second, and a point in the
     * region. */
    double imbalance, imbalance_at[3];
    double time;    /* simulated, s */
    double seconds; /* wall-clock time spent advancing */
    double phase_seconds[WISP_PHASE_COUNT];
    int64_t peak_memory_bytes; /* on the engine */
    /* The most steps that the limits on a step asked for at the start of a frame, unrounded; 0 with
     * steps_per_frame. */
    double steps_wanted;
} WispProgress;

/* A matrix on the host. A complex value is two doubles: its real part, then its imaginary part.
 * Dense: `starts` is NULL, and element (i, j) is value number i + j·rows.
 * Sparse: row i has the entries from starts[i] up to starts[i + 1], by rising column, from 0. */
typedef struct {
    int64_t rows, cols; /* each from 1 to 2³¹ − 1 */
    bool is_complex;
    double *values;
    int32_t *starts, *columns;
} WispMatrix;

/* Messages for the user that are not errors, one per line. It may be empty. */
typedef struct {
    char text[1024];
} WispNotes;

/* The eigenvalues to find: by modulus, or by real part. */
typedef enum {
    WISP_WHICH_LARGEST,
    WISP_WHICH_SMALLEST,
    WISP_WHICH_LARGEST_REAL,
    WISP_WHICH_SMALLEST_REAL,
    WISP_WHICH_COUNT
} WispWhich;

typedef struct {
    double tolerance; /* of the residual */
    int max_iterations;
    int iterations; /* if above 0, exactly this many */
    int count;      /* of eigenvalues; a tie adds more */
    bool shifted;   /* those nearest `shift`, in place of the greatest */
    double shift[2];
    uint64_t seed;
} WispPowerOptions;

typedef struct {
    WispMatrix values;  /* a complex column; only estimates unless `converged` */
    WispMatrix vectors; /* a column for each, with vᴴM v = 1; real where all of them are */
    double residual; /* the worst ‖Av − λMv‖ / ‖λMv‖; ‖Av‖ for λ = 0. M = I without a mass. */
    int iterations;
    bool converged;
    char cause[500];            /* why it has not converged */
    const double *error_bounds; /* on |λ − the true one|, for each; freed with `values` */
    double seconds;
} WispPowerResult;

typedef enum {
    WISP_METHOD_AUTO,
    WISP_METHOD_LU,
    WISP_METHOD_CHOLESKY,
    WISP_METHOD_QR,
    WISP_METHOD_CG,
    WISP_METHOD_BICGSTAB,
    WISP_METHOD_GMRES,
    WISP_METHOD_MINRES,
    WISP_METHOD_LDL,
    WISP_METHOD_COUNT
} WispMethod;

typedef enum {
    WISP_PRECONDITIONER_AUTO,
    WISP_PRECONDITIONER_NONE,
    WISP_PRECONDITIONER_JACOBI,
    WISP_PRECONDITIONER_ILU,
    WISP_PRECONDITIONER_AMG,
    WISP_PRECONDITIONER_COUNT
} WispPreconditioner;

typedef struct {
    WispMethod method;
    double tolerance; /* of the backward error and of the forward error */
    int max_iterations;
} WispSolveOptions;

typedef enum {
    WISP_SOLVED,
    WISP_SINGULAR,
    WISP_NOT_POSITIVE_DEFINITE,
    WISP_SHORT_OF_TOLERANCE
} WispVerdict;

/* Each figure is the worst over the right-hand sides, or NaN if it does not apply. */
typedef struct {
    WispMatrix x;
    WispMethod method;      /* the last one tried */
    double residual;        /* ‖b − Ax‖ / ‖b‖, in double; absolute for b = 0 */
    double normal_residual; /* ‖Aᴴ(b − Ax)‖ / ‖Aᴴb‖, for a tall A */
    double condition;       /* a direct method's estimate, in the 1-norm */
    int iterations;         /* or a direct method's steps of refinement */
    WispVerdict verdict;
    char cause[496];       /* why it is not solved */
    double backward_error; /* componentwise, so independent of row and column scaling */
    double forward_error;  /* an estimate of max |x − the true x| / max |x| */
    char warning[256];     /* set if few digits of x are reliable */
    WispNotes notes;       /* the methods that failed before */
    double seconds;
} WispSolveResult;

/* One method that a solve or an eigenvalue search has tried. Text that does not apply is empty. */
typedef struct {
    char method[24], preconditioner[8];
    char reason[160];  /* why it was chosen */
    char details[200]; /* what its setup made, and where */
    char failure[496]; /* why it was given up */
    int iterations;    /* of all its solves */
    double residual;   /* the latest that an iteration saw, relative to its start; or NaN */
} WispAttempt;

typedef struct {
    int count;
    const WispAttempt *list; /* in the order in which they began */
} WispAttempts;

/* Is told of an attempt as it begins, before each long part of its setup, and at each iteration. */
typedef void WispMonitor(void *context, const WispAttempt *attempt);

/* One check of the self-test. */
typedef struct {
    const char *name;
    bool passed;
    double error, bound; /* the worst error, and the largest allowed */
    WispError failure;   /* if it could not be run to its end */
} WispCheck;

#endif

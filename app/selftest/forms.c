/* Checks of storage and of the kernel forms. */
#include "app/selftest/forms_kernels.h"
#include "app/selftest/trial.h"
#include "base/text.h"
#include "engine/recording.h"

/* Empty, tiny, odd, offset, and longer on each axis than a GPU's launch grid allows. */
static const Box boxes[] = {{{0, 0, 0}, {0, 3, 2}},     {{0, 0, 0}, {1, 1, 1}},
                            {{2, 1, 3}, {19, 32, 16}},  {{0, 0, 0}, {130, 9, 5}},
                            {{5, 0, 0}, {70001, 1, 1}}, {{0, 0, 0}, {1, 70001, 1}},
                            {{0, 0, 1}, {1, 1, 70001}}};

static Grid padded(Box box) {
    const int row = box.high[0] + 1;
    return (Grid){{box.high[0], box.high[1], box.high[2]}, row, row * box.high[1] + 1, .is_2d = 0};
}

static int storage(const Grid *g) {
    return g->plane * g->n[2];
}

/* Whether element c lies in the box, and where. */
static bool holds(Box box, const Grid *g, int c, Point *at) {
    *at = point_of(c % g->plane % g->row, c % g->plane / g->row, c / g->plane);
    for (int axis = 0; axis < 3; axis++)
        if (point_along(*at, axis) < box.low[axis] || point_along(*at, axis) >= box.high[axis])
            return false;
    return true;
}

static void check_storage(Trial *t) {
    enum { N = 300007, FIRST = 11, COUNT = 1003 };
    const Real *x = trial_random(t, N);
    const Array copy = trial_nans(t, N);
    array_copy(t->e, copy, trial_reals(t, x, N));
    array_clear(t->e, array_part(t->e, copy, FIRST, COUNT));
    const Real *got = trial_download(t, copy);
    const Real *zeros = trial_download(t, pool_zeros(t->e, &t->pool, N));
    for (int n = 0; n < N; n++) {
        trial_compare(t, got[n], n >= FIRST && n < FIRST + COUNT ? 0 : x[n], 1);
        trial_compare(t, zeros[n], 0, 1);
    }
}

static void check_visits(Trial *t) {
    for (int b = 0; b < COUNT_OF(boxes); b++) {
        const Grid g = padded(boxes[b]);
        const Array y = pool_zeros(t->e, &t->pool, storage(&g));
        const FormArgs args = {.grid = g, .y = y.view};
        LAUNCH(t->e, form_visit, boxes[b], &args);
        const Real *got = trial_download(t, y);
        Point at;
        for (int c = 0; c < storage(&g); c++) {
            const bool in = holds(boxes[b], &g, c, &at);
            trial_compare(t, got[c], in ? 1 + at.i % 7 + 8 * (at.j % 5) + 64 * (at.k % 3) : 0, 1);
        }
    }
}

static void check_tags(Trial *t) {
    enum { N = 37 };
    const Real *x = trial_random(t, N);
    for (int tag = 0; tag < 8; tag++) {
        const Array y = trial_nans(t, N);
        const FormArgs args = {
            .x = trial_reals(t, x, N).view, .y = y.view, .power = tag / 2, .negate = tag % 2};
        LAUNCH(t->e, form_tagged, box_of(N, 1, 1), &args);
        const Real *got = trial_download(t, y);
        for (int n = 0; n < N; n++)
            trial_compare(t, got[n], (args.negate ? -1 : 1) * pow((double)x[n], args.power), 1);
    }
}

static void check_pairs(Trial *t) {
    enum { N = 101, LENGTH = 3 * N - 1 };
    const Real *x = trial_random(t, LENGTH);
    const Array y = trial_nans(t, N);
    const FormArgs args = {.x = trial_reals(t, x, LENGTH).view, .y = y.view};
    LAUNCH(t->e, form_difference, box_of(N, 1, 1), &args);
    const Real *got = trial_download(t, y);
    for (int64_t n = 0; n < N; n++)
        trial_compare(t, got[n], x[3 * n + 1] - 2 * x[3 * n], 1);
}

static void check_sum_and_max(Trial *t) {
    const Scalar result = pool_scalar(t->e, &t->pool);
    for (int b = 0; b < COUNT_OF(boxes); b++) {
        const Grid g = padded(boxes[b]);
        Real *x = trial_random(t, storage(&g));
        long double sum = 0;
        double most = (double)-INFINITY;
        Point at;
        for (int c = 0; c < storage(&g); c++) {
            const bool in = holds(boxes[b], &g, c, &at);
            x[c] = in ? x[c] - 2 : (Real)NAN; /* all below zero, and poison outside */
            sum += in ? (long double)x[c] : 0;
            most = fmax(most, (double)x[c]);
        }
        const FormArgs args = {.grid = g, .x = trial_reals(t, x, storage(&g)).view};
        REDUCE(t->e, result, form_sum, boxes[b], &args);
        trial_compare(t, scalar_read(t->e, result), (double)sum, 1 - (double)sum);
        REDUCE(t->e, result, form_max, boxes[b], &args);
        trial_compare(t, scalar_read(t->e, result), most, REAL_MIN);
    }
}

static void check_max_of_nan(Trial *t) {
    enum { N = 9001 };
    const int places[] = {0, 1, 255, 4500, N - 1};
    const Scalar result = pool_scalar(t->e, &t->pool);
    for (int p = 0; p < COUNT_OF(places); p++) {
        Real *x = trial_random(t, N);
        x[places[p]] = (Real)NAN;
        const FormArgs args = {.grid = grid_line(N), .x = trial_reals(t, x, N).view};
        REDUCE(t->e, result, form_max, box_of(N, 1, 1), &args);
        trial_compare(t, scalar_read(t->e, result), (double)NAN, 1);
    }
}

static void check_own_reduction(Trial *t) {
    enum { N = 20011, WHERE = 12345 };
    Real *x = trial_random(t, N);
    x[WHERE] = x[WHERE + 4000] = -3;
    const FormArgs args = {.x = trial_reals(t, x, N).view, .scalar = pool_scalar(t->e, &t->pool)};
    REDUCE(t->e, args.scalar, form_lowest, box_of(N, 1, 1), &args);
    Lowest got;
    scalar_download(t->e, &got, args.scalar, sizeof got);
    trial_compare(t, got.least, -3, 1);
    trial_compare(t, got.where, WHERE, 1);
    trial_compare(t, got.count, N, 1);
}

static void check_resident_scalar(Trial *t) {
    const Real x[] = {1, 2, 5};
    const Array y = trial_nans(t, 3);
    const FormArgs args = {.grid = grid_line(3),
                           .x = trial_reals(t, x, 3).view,
                           .y = y.view,
                           .scalar = pool_scalar(t->e, &t->pool)};
    REDUCE(t->e, args.scalar, form_sum, box_of(3, 1, 1), &args);
    LAUNCH(t->e, form_divide, box_of(3, 1, 1), &args);
    const Real *got = trial_download(t, y);
    for (int n = 0; n < 3; n++)
        trial_compare(t, got[n], x[n] / 8, 1);
}

static void check_stages(Trial *t) {
    enum { N = STAGE_POINTS - 3, STAGES = 9 };
    Real *x = trial_host(t, N * (STAGES + 1), sizeof *x);
    for (int n = 0; n < N; n++)
        x[n] = (Real)n;
    const Array y = trial_reals(t, x, N * (STAGES + 1));
    LAUNCH_STAGES(t->e, form_reverse, box_of(N, 1, STAGES), &(FormArgs){grid_line(N), .y = y.view});
    const Real *got = trial_download(t, y);
    for (int n = 0; n < N; n++)
        trial_compare(t, got[STAGES * N + n], N - 1 - n + STAGES, 1);
}

enum { PLAYS = 6, PLAYED_LAUNCHES = 5, PLAYED_POINTS = 700 };

typedef struct {
    Array y;
    int play;
} Play;

/* The odd launches differ from play to play, in their box and their arguments. */
static int played_points(int play, int launch) {
    return PLAYED_POINTS - launch % 2 * 100 * play;
}

static int played_term(int play, int launch) {
    return launch + launch % 2 * play;
}

static void play_launches(Engine *e, const void *self) {
    const Play *p = self;
    array_clear(e, p->y);
    for (int n = 0; n < PLAYED_LAUNCHES; n++)
        LAUNCH(e, form_accumulate, box_of(played_points(p->play, n), 1, 1),
               &(FormArgs){.y = p->y.view, .power = played_term(p->play, n)});
}

static void check_recording(Trial *t) {
    const Recording recording = pool_recording(t->e, &t->pool, play_launches);
    Array y[PLAYS];
    for (int play = 0; play < PLAYS; play++)
        y[play] = trial_nans(t, PLAYED_POINTS);
    for (int play = 0; play < PLAYS; play++)
        recording_play(t->e, recording, &(Play){y[play], play});
    for (int play = 0; play < PLAYS; play++) {
        const Real *got = trial_download(t, y[play]);
        for (int i = 0; i < PLAYED_POINTS; i++) {
            int want = 0;
            for (int n = 0; n < PLAYED_LAUNCHES; n++)
                want = i < played_points(play, n) ? 2 * want + played_term(play, n) : want;
            trial_compare(t, got[i], want, 1);
        }
    }
}

/* With doubles, most of these operands are far outside a float's range. */
static void check_ratio(Trial *t) {
    enum { N = 201 };
    Wide *x = trial_host(t, 2 * N, sizeof *x);
    for (int n = 0; n < 2 * N; n++)
        x[n] = (Wide)ldexp(trial_uniform(t), (n / 2 - N / 2) * (sizeof(Wide) == 8 ? 9 : 1));
    const Array y = trial_nans(t, N);
    LAUNCH(t->e, form_ratio, box_of(N, 1, 1),
           &(FormArgs){.x = trial_upload(t, x, 2 * N, sizeof *x).view, .y = y.view});
    const Real *got = trial_download(t, y);
    for (int64_t n = 0; n < N; n++) {
        const double want = (double)x[2 * n] / (double)x[2 * n + 1];
        trial_compare(t, got[n], want, fabs(want));
    }
}

const Check kernel_checks[] = {{"upload, copy, clear, download", check_storage, 0},
                               {"kernel: each point once", check_visits, 0},
                               {"kernel: tags", check_tags, 2},
                               {"kernel: pairs", check_pairs, 0},
                               {"kernel: sum and max", check_sum_and_max, 8},
                               {"kernel: max passes NaN on", check_max_of_nan, 0},
                               {"kernel: a reduction of one's own", check_own_reduction, 0},
                               {"kernel: reads the last one's scalar", check_resident_scalar, 0},
                               {"kernel: stages", check_stages, 0},
                               {"kernel: a recording, as it changes", check_recording, 0},
                               {"kernel: the ratio of two sums", check_ratio, 4},
                               {0}};

/* Whichever call of CUDA fails, the engine says so and releases all that it holds. */
#include "engine/csr.h"
#include "engine/cuda/gpu.h"
#include "engine/factors.h"
#include "engine/fft.h"
#include "physics/obstacles/render_sdf.h"
#include "physics/simulation.h"
#include "tests/engine/cudasim/cudasim.h"
#include "tests/support/testing.h"

static void use_libraries(Engine *e, Pool *pool) {
    const Matrix A = pool_matrix(e, pool, 4, 4, sizeof(Real));
    const Array x = pool_zeros(e, pool, 4), y = pool_zeros(e, pool, 4);
    const Factors factors = pool_factors(e, pool, A);
    array_random(e, A.values, 1);
    matrix_apply(e, y, A, x);
    lu_factor(e, factors);
    lu_solve(e, matrix_of(y), factors, MATRIX_PLAIN);
    cholesky_factor(e, A);
    cholesky_solve(e, matrix_of(y), A);
    qr_factor(e, factors);
    qr_solve(e, matrix_of(y), factors);
    const Csr sparse = pool_csr(e, pool, 4, 4, (int32_t[]){0, 1, 1, 1, 1}, (int32_t[]){2},
                                (Real[]){5}, sizeof(Real));
    csr_apply(e, y, &sparse, x);
    const Fft fft = pool_fft(e, pool, FFT_REAL, (int[]){4, 1, 1});
    fft_forward(e, &fft, pool_matrix(e, pool, 3, 1, sizeof(Complex)).values, x);
}

static void use_smoke(Engine *e, const Scene *scene, WispError *error) {
    Simulation *s = simulation_create(e, scene, error);
    Real density[4];
    if (s && simulation_advance(s, error))
        simulation_read(s, WISP_DENSITY, density, error);
    simulation_destroy(s);
}

/* Runs the smoke model if there is a scene. Returns whether the chosen call came before the engine
 * was destroyed. */
static bool use_engine(const Scene *scene, WispError *error) {
    Engine *e = engine_create(1, 0, error);
    if (!e)
        return true;
    Pool pool = {0};
    if (scene)
        use_smoke(e, scene, error);
    else
        use_libraries(e, &pool);
    pool_free(e, &pool);
    error_pass(error, engine_error(e));
    const bool came = *cudasim_failed_call();
    engine_destroy(e);
    return came;
}

static void fail_each_call(const Scene *scene) {
    const long alive = cudasim_counts().alive;
    for (long call = 1;; call++) {
        WispError error = {0};
        cudasim_fail_call(cudasim_counts().calls + call);
        const bool came = use_engine(scene, &error);
        assert_int_equal(cudasim_counts().alive, alive);
        if (!*cudasim_failed_call()) {
            assert_string_equal(error.message, "");
            assert_in_range(call, 300, 3000);
            break;
        }
        if (came && !strstr(cudasim_failed_call(), "Destroy") && error.status == WISP_OK)
            fail_msg("the failure of call %ld, %s, was lost", call, cudasim_failed_call());
    }
    cudasim_fail_call(0);
}

static void in_the_libraries(void **state) {
    (void)state;
    fail_each_call(NULL);
}

static void in_a_simulation(void **state) {
    (void)state;
    fail_each_call(scene_from("domain: {size: [1, 1], resolution: 2}\nfluid: {force: [1, 0]}"));
}

static void the_callers_device_stays_current(void **state) {
    (void)state;
    for (int has_device = 0; has_device < 2; has_device++) {
        CUcontext before = NULL, after = NULL;
        WispError error = {0};
        has_device ? (void)cudaSetDevice(0) : (void)cuCtxSetCurrent(NULL);
        cuCtxGetCurrent(&before);
        use_engine(NULL, &error);
        use_engine(scene_from("domain: {size: [1, 1], resolution: 2}"), &error);
        cuCtxGetCurrent(&after);
        assert_string_equal(error.message, "");
        assert_int_equal(before != NULL, has_device);
        assert_ptr_equal(after, before);
    }
}

static void scenery_that_does_not_fit_leaves_the_engine_sound(void **state) {
    Trial *t = *state;
    WispError error = {0};
    assert_null(render_sdf_create(t->e, scene_from("domain: {resolution: 100}"), 7, &error));
    assert_contains(error.message, "the scenery's 700×700×700 cells: out of memory");
    assert_true(error.status == WISP_BAD_INPUT && engine_ok(t->e));
}

TEST_GROUP(failures, TEST(in_the_libraries), TEST(in_a_simulation),
           TEST(the_callers_device_stays_current),
           TEST(scenery_that_does_not_fit_leaves_the_engine_sound))

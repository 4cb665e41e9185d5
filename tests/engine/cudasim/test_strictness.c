/* The simulator catches the mistakes that it is there for. */
#include "engine/cuda/gpu.h"
#include "tests/engine/cudasim/death.h"

static void dereference(Engine *e, Array x) {
    engine_synchronize(e);
    _exit(*(volatile Real *)x.view.address == 0);
}

static void the_host_cannot_touch_device_memory(void **state) {
    assert_int_equal(death_of(dereference, *state).signal, SIGSEGV);
}

static void work_is_not_done_until_the_host_waits(void **state) {
    Trial *t = *state;
    const Array x = trial_reals(t, (Real[]){7}, 1);
    engine_synchronize(t->e);
    Real *pinned = t->e->stages[t->e->next_stage ^ 1].memory;
    cudaMemcpyAsync(pinned, x.view.address, sizeof(Real), cudaMemcpyDeviceToHost, t->e->stream);
    assert_true(isnan(*pinned));
    engine_synchronize(t->e);
    assert_near(*pinned, 7, 0);
}

static void new_memory_holds_nan(void **state) {
    Trial *t = *state;
    const Real *got = trial_download(t, pool_keep(t->e, &t->pool, array_new(t->e, 3, sizeof *got)));
    assert_true(isnan(got[0]) && isnan(got[2]));
}

static void multiply(Engine *e, Array x, int64_t stride) {
    const Array y = array_zeros(e, 4);
    blas_gemv(e, y, complex_of(1, 0), (Matrix){x, 4, 4, stride}, MATRIX_PLAIN, x, complex_of(0, 0));
}

static void right_stride(Engine *e, Array x) {
    multiply(e, x, 4);
}

static void short_stride(Engine *e, Array x) {
    multiply(e, x, 3);
}

static void long_stride(Engine *e, Array x) {
    multiply(e, x, 5);
}

static void host_matrix(Engine *e, Array x) {
    Real values[16] = {0};
    x.view.address = (Address)values;
    multiply(e, x, 4);
}

static void free_in_flight(Engine *e, Array x) {
    array_clear(e, x);
    cudaFree(x.view.address);
}

static void wrong_calls_are_refused(void **state) {
    assert_int_equal(death_of(right_stride, *state).signal, 0);
    assert_contains(death_of(short_stride, *state).said, "gemv_v2_64: a leading dimension");
    assert_contains(death_of(long_stride, *state).said, "runs past its allocation");
    assert_contains(death_of(host_matrix, *state).said, "not to this device's memory");
    assert_contains(death_of(free_in_flight, *state).said, "cudaFree: work may still be using it");
}

TEST_GROUP(strictness, TEST(the_host_cannot_touch_device_memory),
           TEST(work_is_not_done_until_the_host_waits), TEST(new_memory_holds_nan),
           TEST(wrong_calls_are_refused))

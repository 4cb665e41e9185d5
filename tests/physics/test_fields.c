/* Fields fill their own ghost cells, and scratch fields cannot be lost or shared by mistake. */
#include "tests/support/testing.h"

static Flow *heated_box(Trial *t) {
    return &smoke_on(t->e, scene_from("{domain: {size: [4, 4], resolution: 4, boundary: {left: "
                                      "{type: wall, temperature: 10}}}, initial: {temperature: 1},"
                                      "fluid: {diffusivity: {temperature: 1}}}"))
                ->flow;
}

/* The ghost cell beyond the heated side, in the first row. */
static double left_ghost(Trial *t, Flow *f, GhostMode mode) {
    const View values = field_read(&f->domain, &f->scalars.items[WISP_TEMPERATURE].field, mode);
    return (double)trial_get_field(t, &f->domain.grid, values)[-1];
}

static void a_read_sees_the_ghosts_of_its_mode_and_of_the_last_write(void **state) {
    Trial *t = *state;
    Flow *f = heated_box(t);
    assert_near(left_ghost(t, f, GHOSTS_FOR_DIFFUSION), 2 * 10 - 1, 0);
    assert_near(left_ghost(t, f, GHOSTS_FOR_ADVECTION), 1, 0);
    Field *temperature = &f->scalars.items[WISP_TEMPERATURE].field;
    Real *values = values_of(t, f, temperature);
    values[0] = 3;
    set_values(t, f, temperature, values);
    assert_near(left_ghost(t, f, GHOSTS_FOR_ADVECTION), 3, 0);
    assert_near(left_ghost(t, f, GHOSTS_HOMOGENEOUS), -3, 0);
    assert_near(left_ghost(t, f, GHOSTS_FOR_DIFFUSION), 2 * 10 - 3, 0);
}

static void a_misused_scratch_field_is_named(void **state) {
    Flow *f = heated_box(*state);
    const View kept = scratch_acquire(&f->scratch, "kept");
    scratch_require_released(&f->scratch);
    assert_contains(f->fault.message, "'kept' was not released");

    f->fault = (WispError){0};
    for (int n = 1; n < f->scratch.count; n++)
        assert_true(scratch_acquire(&f->scratch, "other").address != kept.address);
    assert_string_equal(f->fault.message, "");
    scratch_acquire(&f->scratch, "one too many");
    assert_contains(f->fault.message, "'one too many', beside 'kept', 'other'");

    f->fault = (WispError){0};
    scratch_release(&f->scratch, kept);
    assert_string_equal(f->fault.message, "");
    scratch_release(&f->scratch, kept);
    assert_contains(f->fault.message, "not acquired");
}

TEST_GROUP(fields, TEST(a_read_sees_the_ghosts_of_its_mode_and_of_the_last_write),
           TEST(a_misused_scratch_field_is_named))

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

static const char *random_side(Trial *t) {
    static const char *const sides[] = {
        "open", "slip", "{type: wall, temperature: 3 + x + 2*y + 4*z}",
        "{type: inflow, velocity: [1 + y, 2 + z, 3 + x], temperature: 5}", "wall"};
    return sides[(int)((trial_uniform(t) + 1) / 2 * COUNT_OF(sides))];
}

/* The axes whose bits are set are periodic. */
static const Scene *random_box(Trial *t, const char *size, int periodic) {
    const char *sides[6];
    for (int n = 0; n < 6; n++)
        sides[n] = periodic >> n / 2 & 1 ? "periodic" : random_side(t);
    return scene_from(
        "domain: {size: %s, resolution: 5, boundary: {left: %s, right: %s, bottom: %s, "
        "top: %s, back: %s, front: %s}}\n"
        "fluid: {viscosity: 1}\ninitial: {temperature: 1}",
        size, sides[0], sides[1], sides[2], sides[3], sides[4], sides[5]);
}

static Real *randomized(Trial *t, Flow *f, Field *field) {
    Real *values = trial_get_field(t, &f->domain.grid, field_interior(field));
    const Box all = domain_grow(&f->domain, grid_cells(&f->domain.grid), 2);
    FOR_POINTS (at, all)
        values[grid_index(&f->domain.grid, at)] = (Real)trial_uniform(t);
    trial_put_field(t, &f->domain.grid, field_write(field), values);
    return values;
}

/* No stencil reads the second layer of one axis where another axis has its ghosts or its faces. */
static bool is_ever_read(const Grid *g, Point at) {
    int second = 0, outer = 0;
    FOR_AXES (axis, g) {
        const int index = point_along(at, axis);
        second += index == -2;
        outer += index <= 0 || index >= g->n[axis];
    }
    return second == 0 || outer == 1;
}

static void compare_fills(Trial *t, Flow *f, Field *field, GhostMode mode) {
    const Domain *d = &f->domain;
    const Real *before = randomized(t, f, field), *after[2];
    for (int at_once = 0; at_once < 2; at_once++) {
        set_latency(t->e, at_once);
        trial_put_field(t, &d->grid, field_write(field), before);
        after[at_once] = trial_get_field(t, &d->grid, field_read(d, field, mode));
    }
    const Box all = domain_grow(d, grid_cells(&d->grid), 2);
    FOR_POINTS (at, all)
        if (is_ever_read(&d->grid, at))
            assert_near(after[1][grid_index(&d->grid, at)], after[0][grid_index(&d->grid, at)], 0);
}

static void one_launch_fills_the_ghosts_as_the_axes_in_turn_do(void **state) {
    static const char *const sizes[] = {"[5, 4, 3]", "[1, 5, 2]", "[3, 1, 5]"};
    Trial *t = *state;
    for (int n = 0; n < 14; n++) {
        Flow flow = {0}, *f = &flow;
        flow_init(f, t->e, random_box(t, sizes[n % 3], n < 8 ? n : 0), NULL, 4);
        FOR_AXES (axis, &f->domain.grid)
            randomized(t, f, &f->u.along[axis]);
        for (GhostMode mode = GHOSTS_FOR_ADVECTION; mode <= GHOSTS_PERIODIC_ONLY; mode++) {
            FOR_AXES (axis, &f->domain.grid)
                compare_fills(t, f, &f->u.along[axis], mode);
            compare_fills(t, f, &f->scalars.items[WISP_TEMPERATURE].field, mode);
        }
        flow_free(f);
    }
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
           TEST(one_launch_fills_the_ghosts_as_the_axes_in_turn_do),
           TEST(a_misused_scratch_field_is_named))

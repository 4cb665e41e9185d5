#include "engine/axis.h"

#include "engine/binding.h"

enum {
    POINTS = 1 << 17, /* points in a pass: enough to fill a GPU */
    WARP = 32,        /* lanes along a column, whose loads coalesce */
    LANE_TERMS = 16   /* the fewest terms in a lane that justify another pass */
};

bool engine_check_axis(Engine *e, const char *call, Array result, int64_t size, Box box, int axis) {
    if (axis != 0 && axis != 1)
        engine_fail(e, WISP_BAD_INPUT, call, "a matrix has the axes 0 and 1, not %d", axis);
    else if (box.low[0] || box.low[1] || box.low[2] || box.high[axis] < 0 || box.high[2] < 0)
        engine_fail(e, WISP_BAD_INPUT, call,
                    "along an axis, the box must be box_of(rows, cols, planes)");
    else if (result.count != (int64_t)box.high[1 - axis] * box.high[2] || result.size != size)
        engine_fail(e, WISP_BAD_INPUT, call,
                    "it gives %lld values of %lld bytes, and the result holds %lld of %lld",
                    (long long)box.high[1 - axis] * box.high[2], (long long)size,
                    (long long)result.count, (long long)result.size);
    return engine_ok(e);
}

static void choose_lanes(AxisPass *pass) {
    const int wanted = int_max(POINTS / pass->slices / pass->planes, pass->axis == 0 ? WARP : 1);
    const int lanes = int_min(wanted, pass->length / LANE_TERMS);
    pass->lanes = lanes >= WARP ? lanes / WARP * WARP : int_max(lanes, 1);
    if (pass->lanes == 1)
        pass->to = (AxisValues){pass->result, 1, pass->slices};
}

AxisPass axis_first_pass(Engine *e, const char *kernel, Array result, int64_t size, Box box,
                         int axis) {
    if (!engine_check_axis(e, kernel, result, size, box, axis) || result.count == 0)
        return (AxisPass){.lanes = 1};
    AxisPass pass = {.result = result.view,
                     .axis = axis,
                     .slices = box.high[1 - axis],
                     .planes = box.high[2],
                     .length = box.high[axis]};
    choose_lanes(&pass);
    if (pass.lanes > 1)
        pass.to = (AxisValues){{engine_workspace(e, result.count * pass.lanes * size)},
                               axis == 0 ? pass.lanes : pass.slices,
                               pass.lanes * pass.slices};
    return pass;
}

bool axis_next_pass(AxisPass *pass) {
    if (pass->lanes == 1)
        return false;
    pass->from = pass->to;
    pass->length = pass->lanes;
    choose_lanes(pass);
    return true;
}

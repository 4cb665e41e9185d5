#include "app/chart/axis.h"

#include <math.h>

/* Within these limits, no width or step overflows or underflows. */
static const double LARGEST = 1e300, SMALLEST = 1e-290;

/* Data that vary by less than this fraction differ only by rounding, and are drawn as constant. */
static const double FLAT = 1e-12;

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static double magnitude(Interval range) {
    return fmax(fabs(range.low), fabs(range.high));
}

static Interval widened(Interval data, double margin) {
    const Interval range = {clamp(data.low, -LARGEST, LARGEST),
                            clamp(data.high, -LARGEST, LARGEST)};
    const double size = magnitude(range), width = range.high - range.low;
    if (width < 0 || size < SMALLEST)
        return (Interval){-1, 1};
    const double extra = width > FLAT * size ? margin * width : 0.1 * size;
    return (Interval){range.low - extra, range.high + extra};
}

static double round_step(double wanted) {
    const double power = pow(10, floor(log10(wanted))), ratio = wanted / power;
    return power * (ratio < 1.5 ? 1 : ratio < 3.2 ? 2 : ratio < 7.1 ? 5 : 10);
}

Axis axis_over(Interval data, double margin, double ticks) {
    const double SLACK = 1e-9; /* keeps a tick that rounding puts just past an end */
    Axis a = {.range = widened(data, margin)};
    a.step = round_step((a.range.high - a.range.low) / clamp(ticks, 3.5, 10));
    a.first = ceil(a.range.low / a.step - SLACK);
    a.ticks = (int)(floor(a.range.high / a.step + SLACK) - a.first) + 1;
    return a;
}

double axis_tick(const Axis *axis, int n) {
    return (axis->first + n) * axis->step;
}

static int exponent_of(double value) {
    return (int)floor(log10(value) + 1e-9);
}

/* All ticks of an axis have the same exponent and the same number of decimals. */
ShortText axis_tick_text(const Axis *axis, int n) {
    const double value = axis_tick(axis, n);
    const int leading = exponent_of(fmax(
        magnitude((Interval){axis_tick(axis, 0), axis_tick(axis, axis->ticks - 1)}), axis->step));
    const int exponent = leading < -3 || leading > 5 ? leading : 0;
    const int decimals = exponent - exponent_of(axis->step);
    ShortText result = {"0"};
    if (value == 0)
        return result;
    text_format(result.text, sizeof result.text, "%s%.*f", value < 0 ? "−" : "",
                decimals > 0 ? decimals : 0, fabs(value) / pow(10, exponent));
    if (exponent)
        text_append(result.text, sizeof result.text, "e%s%d", exponent < 0 ? "−" : "",
                    exponent < 0 ? -exponent : exponent);
    return result;
}

double axis_fraction(const Axis *axis, double value) {
    return clamp((value - axis->range.low) / (axis->range.high - axis->range.low), 0, 1);
}

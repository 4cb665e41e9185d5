#include "io/formula/functions.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "io/bits.h"

static double sign(double x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

/* With the sign of the period, so that a pattern repeats across zero. */
static double mod(double x, double period) {
    return x - period * floor(x / period);
}

static double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static double smoothstep(double from, double to, double x) {
    const double s = clamp((x - from) / (to - from), 0, 1);
    return s * s * (3 - 2 * s);
}

/* Unlike fmin and fmax, these two pass NaN on. */
static double least(const double *x, int count) {
    double result = x[0];
    for (int n = 1; n < count; n++)
        result = x[n] < result || isnan(x[n]) ? x[n] : result;
    return result;
}

static double greatest(const double *x, int count) {
    double result = x[0];
    for (int n = 1; n < count; n++)
        result = x[n] > result || isnan(x[n]) ? x[n] : result;
    return result;
}

static double length(const double *x, int count) {
    double squares = 0;
    for (int n = 0; n < count; n++)
        squares += x[n] * x[n];
    return sqrt(squares);
}

/* Stirs a number into a hash, by the finaliser of SplitMix64. Adding 0 makes −0 into 0. */
static uint64_t stir(uint64_t hash, double number) {
    uint64_t z;
    memcpy(&z, &(double){number + 0}, sizeof z);
    return bits_mixed((z ^ hash) + 0x9e3779b97f4a7c15);
}

/* Blends random values in [−1, 1) at the whole points around x, along the first `axes` axes. */
static double blend(const double x[3], int axes, uint64_t hash) {
    if (axes == 0)
        return (double)(hash >> 11) * 0x1p-52 - 1;
    const double below = floor(x[axes - 1]), s = x[axes - 1] - below;
    return mix(blend(x, axes - 1, stir(hash, below)), blend(x, axes - 1, stir(hash, below + 1)),
               s * s * s * (10 + s * (6 * s - 15)));
}

/* noise(x, y, z, seed), where those left out are 0. */
static double noise(const double *arguments, int count) {
    double x[3] = {0};
    uint64_t seed = 0;
    for (int n = 0; n < count; n++)
        if (n < 3)
            x[n] = arguments[n];
        else if (arguments[n] != 0)
            seed = stir(seed, arguments[n]);
    return blend(x, 3, seed);
}

// clang-format off
#define ONE(function) {#function, .of_one = (function)}

const FormulaFunction formula_functions[] = {
    ONE(sin), ONE(cos), ONE(tan), ONE(asin), ONE(acos), ONE(atan),
    ONE(sinh), ONE(cosh), ONE(tanh), ONE(asinh), ONE(acosh), ONE(atanh),
    ONE(sqrt), ONE(exp), ONE(log), ONE(log2), ONE(log10), ONE(erf), {"ln", .of_one = log},
    ONE(sign), ONE(floor), ONE(ceil), ONE(round), {"abs", .of_one = fabs},
    {"atan2", .of_two = atan2}, {"pow", .of_two = pow}, {"mod", .of_two = mod},
    {"clamp", .of_three = clamp}, {"mix", .of_three = mix}, {"smoothstep", .of_three = smoothstep},
    {"min", .of_many = least}, {"max", .of_many = greatest}, {"hypot", .of_many = length},
    {"noise", .of_many = noise}, {0}};
// clang-format on

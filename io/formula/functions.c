#include "io/formula/functions.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "io/bits.h"

static double sign(double x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

/* The result has the sign of the period, so that a pattern repeats across zero. */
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

/* Unlike fmin and fmax, these two propagate NaN. */
static double minimum(const double *x, int count) {
    double result = x[0];
    for (int n = 1; n < count; n++)
        result = x[n] < result || isnan(x[n]) ? x[n] : result;
    return result;
}

static double maximum(const double *x, int count) {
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

/* Mixes a number into a hash with the SplitMix64 finaliser. Adding 0 turns −0 into 0. */
static uint64_t hash_combine(uint64_t hash, double number) {
    uint64_t z;
    memcpy(&z, &(double){number + 0}, sizeof z);
    return bits_mix((z ^ hash) + 0x9e3779b97f4a7c15);
}

/* Value noise: interpolates random values in [−1, 1) at the lattice points around x, along the
 * first `axes` axes, with the quintic fade 6s⁵ − 15s⁴ + 10s³. */
static double value_noise(const double x[3], int axes, uint64_t hash) {
    if (axes == 0)
        return (double)(hash >> 11) * 0x1p-52 - 1;
    const double below = floor(x[axes - 1]), s = x[axes - 1] - below;
    return mix(value_noise(x, axes - 1, hash_combine(hash, below)),
               value_noise(x, axes - 1, hash_combine(hash, below + 1)),
               s * s * s * (10 + s * (6 * s - 15)));
}

/* noise(x, y, z, seed). Omitted arguments are 0. */
static double noise(const double *arguments, int count) {
    double x[3] = {0};
    uint64_t seed = 0;
    for (int n = 0; n < count; n++)
        if (n < 3)
            x[n] = arguments[n];
        else if (arguments[n] != 0)
            seed = hash_combine(seed, arguments[n]);
    return value_noise(x, 3, seed);
}

// clang-format off
#define ONE(function, OPERATION) {#function, FORMULA_##OPERATION, .unary = (function)}

const FormulaFunction formula_functions[] = {
    ONE(sin, SIN), ONE(cos, COS), ONE(tan, TAN), ONE(asin, ASIN), ONE(acos, ACOS), ONE(atan, ATAN),
    ONE(sinh, SINH), ONE(cosh, COSH), ONE(tanh, TANH), ONE(asinh, ASINH), ONE(acosh, ACOSH),
    ONE(atanh, ATANH), ONE(sqrt, SQRT), ONE(exp, EXP), ONE(log, LOG), ONE(log2, LOG2),
    ONE(log10, LOG10), ONE(erf, ERF), {"ln", FORMULA_LOG, .unary = log}, ONE(sign, SIGN),
    ONE(floor, FLOOR), ONE(ceil, CEIL), ONE(round, ROUND), {"abs", FORMULA_ABS, .unary = fabs},
    {"atan2", FORMULA_ATAN2, .binary = atan2}, {"pow", FORMULA_POW, .binary = pow},
    {"mod", FORMULA_MOD, .binary = mod}, {"clamp", FORMULA_CLAMP, .ternary = clamp},
    {"mix", FORMULA_MIX, .ternary = mix}, {"smoothstep", FORMULA_SMOOTHSTEP, .ternary = smoothstep},
    {"min", FORMULA_MIN, .variadic = minimum}, {"max", FORMULA_MAX, .variadic = maximum},
    {"hypot", FORMULA_HYPOT, .variadic = length}, {"noise", FORMULA_NOISE, .variadic = noise}, {0}};
// clang-format on

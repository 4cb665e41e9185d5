#include "base/formula_operations.h"
#include "engine/kernel.h"
#include "engine/random.h"
#include "physics/staggered.h"

/* A field, or else a linear function of a point's indices. */
typedef struct {
    int is_stored;
    View field; /* some field in either case */
    Real offset;
    Vec3 slope;
} Operand;

typedef struct {
    Grid grid;
    int operation;
    Operand operands[4];
    View to;
} FormulaArgs;

INLINE Real operand_at(const FormulaArgs *a, int n, Point at) {
    const Real stored = AT(a->operands[n].field, grid_index(&a->grid, at));
    const Real linear = a->operands[n].offset +
                        vec3_dot(a->operands[n].slope, vec3_of((Real)at.i, (Real)at.j, (Real)at.k));
    return a->operands[n].is_stored ? stored : linear;
}

INLINE Real formula_common(int operation, Real x, Real y) {
    return operation == FORMULA_ADD        ? x + y
           : operation == FORMULA_SUBTRACT ? x - y
           : operation == FORMULA_MULTIPLY ? x * y
           : operation == FORMULA_DIVIDE   ? x / y
           : operation == FORMULA_SIN      ? real_sin(x)
           : operation == FORMULA_COS      ? real_cos(x)
           : operation == FORMULA_EXP      ? real_exp(x)
                                           : real_sqrt(x);
}

/* The bits that a number has as a double, which a device may lack. */
INLINE Uint64 formula_double_bits(Real x) {
#if WISP_REAL_BITS == 64
    union {
        Real value;
        Uint64 bits;
    } number = {x};
    return x == 0 ? 0 : number.bits;
#else
    union {
        Real value;
        uint32_t bits;
    } number = {x};
    const Uint64 bits = number.bits;
    return x == 0 ? 0
                  : (bits >> 31 << 63) + ((bits & 0x7fffffff) << 29) + ((Uint64)(1023 - 127) << 52);
#endif
}

INLINE Uint64 formula_hash(Uint64 hash, Real number) {
    return random_bits(formula_double_bits(number) ^ hash, 0);
}

INLINE Real formula_fade(Real x, int end) {
    const Real s = x - real_floor(x), share = s * s * s * (10 + s * (6 * s - 15));
    return end ? share : 1 - share;
}

/* The value noise of io/formula/functions.c. */
INLINE Real formula_noise(Real x, Real y, Real z, Real seed) {
    Real sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        Uint64 hash = seed != 0 ? formula_hash(0, seed) : 0;
        hash = formula_hash(hash, real_floor(z) + (Real)k);
        hash = formula_hash(hash, real_floor(y) + (Real)j);
        hash = formula_hash(hash, real_floor(x) + (Real)i);
        sum += formula_fade(x, i) * formula_fade(y, j) * formula_fade(z, k) *
               ((Real)(Int64)(hash >> 11) * (Real)0x1p-52 - 1);
    }
    return sum;
}

INLINE Real formula_clamp(Real x, Real low, Real high) {
    return x < low ? low : x > high ? high : x;
}

INLINE Real formula_smoothstep(Real from, Real to, Real x) {
    const Real s = formula_clamp((x - from) / (to - from), 0, 1);
    return s * s * (3 - 2 * s);
}

// clang-format off
INLINE Real formula_rare(int operation, Real x, Real y, Real z, Real w) {
    switch (operation) {
    case FORMULA_POW: return MATH(pow)(x, y);
    case FORMULA_TAN: return MATH(tan)(x);
    case FORMULA_ASIN: return MATH(asin)(x);
    case FORMULA_ACOS: return MATH(acos)(x);
    case FORMULA_ATAN: return MATH(atan)(x);
    case FORMULA_SINH: return MATH(sinh)(x);
    case FORMULA_COSH: return MATH(cosh)(x);
    case FORMULA_TANH: return MATH(tanh)(x);
    case FORMULA_ASINH: return MATH(asinh)(x);
    case FORMULA_ACOSH: return MATH(acosh)(x);
    case FORMULA_ATANH: return MATH(atanh)(x);
    case FORMULA_LOG: return MATH(log)(x);
    case FORMULA_LOG2: return MATH(log2)(x);
    case FORMULA_LOG10: return MATH(log10)(x);
    case FORMULA_ERF: return MATH(erf)(x);
    case FORMULA_SIGN: return x > 0 ? 1 : x < 0 ? -1 : x;
    case FORMULA_FLOOR: return real_floor(x);
    case FORMULA_CEIL: return MATH(ceil)(x);
    case FORMULA_ROUND: return MATH(round)(x);
    case FORMULA_ABS: return real_abs(x);
    case FORMULA_ATAN2: return MATH(atan2)(x, y);
    case FORMULA_MOD: return x - y * real_floor(x / y);
    case FORMULA_CLAMP: return formula_clamp(x, y, z);
    case FORMULA_MIX: return real_mix(x, y, z);
    case FORMULA_SMOOTHSTEP: return formula_smoothstep(x, y, z);
    case FORMULA_MIN: return y < x || y != y ? y : x;
    case FORMULA_MAX: return y > x || y != y ? y : x;
    case FORMULA_HYPOT: return real_sqrt(x * x + y * y);
    case FORMULA_NOISE: return formula_noise(x, y, z, w);
    case FORMULA_LESS: return (Real)(x < y);
    case FORMULA_AT_MOST: return (Real)(x <= y);
    case FORMULA_GREATER: return (Real)(x > y);
    case FORMULA_AT_LEAST: return (Real)(x >= y);
    case FORMULA_EQUAL: return (Real)(x == y);
    case FORMULA_UNEQUAL: return (Real)(x != y);
    case FORMULA_AND: return (Real)(x != 0 && y != 0);
    case FORMULA_OR: return (Real)(x != 0 || y != 0);
    default: return x != 0 ? y : z;
    }
}
// clang-format on

KERNEL_BY(formula_apply_common, FormulaArgs, TAG(operation, FORMULA_COMMON)) {
    AT(a->to, grid_index(&a->grid, at)) =
        formula_common(a->operation, operand_at(a, 0, at), operand_at(a, 1, at));
}

KERNEL_BRANCHING(formula_apply_rare, FormulaArgs, NO_TAG) {
    AT(a->to, grid_index(&a->grid, at)) =
        formula_rare(a->operation, operand_at(a, 0, at), operand_at(a, 1, at), operand_at(a, 2, at),
                     operand_at(a, 3, at));
}

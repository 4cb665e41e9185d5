#include "physics/forces/formula_field.h"

#include "physics/evaluate.h"
#include "physics/forces/formula_field_kernels.h"

_Static_assert((int)FORMULA_MAX_FIELDS <= (int)MAX_SCRATCH_FIELDS,
               "the stack lies in scratch fields");

typedef struct {
    const Domain *d;
    int location;
    Box points;
    double t;
} Evaluation;

static bool is_uniform(const Operand *x) {
    return !x->is_stored && x->slope.x == 0 && x->slope.y == 0 && x->slope.z == 0;
}

static Operand leaf(const Evaluation *e, const FormulaStep *step) {
    const int axis = (int)step->operation - FORMULA_X;
    if (axis > 2)
        return (Operand){.offset = (Real)(step->operation == FORMULA_T ? e->t : step->number)};
    const double first = e->d->scene->grid.origin[axis] + (axis == e->location ? 0 : e->d->h / 2);
    return (Operand){.offset = (Real)first, .slope = vec3_scaled(vec3_unit(axis), (Real)e->d->h)};
}

/* The result takes the field of an operand, if one has any. */
static Operand launch(const Evaluation *e, int operation, const Operand *x, int count) {
    const Domain *d = e->d;
    FormulaArgs args = {d->grid, .operation = operation};
    for (int n = count - 1; n >= 0; n--)
        args.to = x[n].is_stored ? x[n].field : args.to;
    if (!args.to.address)
        args.to = scratch_acquire(d->scratch, "value of a formula");
    for (int n = 0; n < 4; n++) {
        args.operands[n] = x[int_min(n, count - 1)];
        args.operands[n].field = args.operands[n].is_stored ? args.operands[n].field : args.to;
    }
    if (operation == FORMULA_POW && is_uniform(&x[1]) && x[1].offset == 2) {
        args.operation = FORMULA_MULTIPLY;
        args.operands[1] = args.operands[0];
    }
    if (args.operation < FORMULA_COMMON)
        DOMAIN_LAUNCH(d, formula_apply_common, e->points, &args);
    else
        DOMAIN_LAUNCH(d, formula_apply_rare, e->points, &args);
    for (int n = 0; n < count; n++)
        if (x[n].is_stored && x[n].field.address != args.to.address)
            scratch_release(d->scratch, x[n].field);
    return (Operand){.is_stored = 1, args.to};
}

/* What is uniform or linear needs no pass. */
static Operand apply(const Evaluation *e, int operation, const Operand *x, int count) {
    Real values[4] = {0};
    bool are_uniform = true, are_linear = true;
    for (int n = 0; n < count; n++) {
        values[n] = x[n].offset;
        are_uniform &= is_uniform(&x[n]);
        are_linear &= !x[n].is_stored;
    }
    const Real offset = operation < FORMULA_COMMON
                            ? formula_common(operation, values[0], values[1])
                            : formula_rare(operation, values[0], values[1], values[2], values[3]);
    if (are_uniform)
        return (Operand){.offset = offset};
    if (are_linear && operation <= FORMULA_SUBTRACT)
        return (Operand){.offset = offset,
                         vec3_moved(x[0].slope, x[1].slope, operation == FORMULA_ADD ? 1 : -1)};
    if (are_linear && operation == FORMULA_MULTIPLY && (is_uniform(&x[0]) || is_uniform(&x[1])))
        return (Operand){.offset = offset,
                         vec3_moved(vec3_scaled(x[0].slope, values[1]), x[1].slope, values[0])};
    return launch(e, operation, x, count);
}

View formula_field(const Domain *d, Quantity q, int location, Box points, double t) {
    const Evaluation e = {d, location, points, t};
    Operand stack[FORMULA_MAX_STACK] = {{0}};
    int height = 0;
    if (!q.formula || !q.formula->uses_space)
        stack[0].offset = (Real)quantity_at_time(d, q, t);
    else
        for (const FormulaStep *step = q.formula->program; step->operation != FORMULA_END;
             step++, height++) {
            height -= step->operands;
            stack[height] = step->operands
                                ? apply(&e, (int)step->operation, &stack[height], step->operands)
                                : leaf(&e, step);
        }
    stack[1] = (Operand){0};
    return (stack[0].is_stored ? stack[0] : launch(&e, FORMULA_ADD, stack, 2)).field;
}

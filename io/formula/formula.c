#include "io/formula/formula.h"

#include <muParserDLL.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "io/formula/functions.h"

/* A muparser instance holds its variables and its stack, so each thread needs its own. */
typedef struct Evaluator {
    struct Evaluator *next;
    pthread_t thread;
    muParserHandle_t parser;
    char padding[40]; /* avoids false sharing of the variables with other threads */
    _Alignas(64) double variables[4];
} Evaluator;

typedef struct {
    Formula formula;
    Evaluator *_Atomic evaluators;
    char texts[]; /* the formula's text, then its location */
} Parsed;

static void define_functions(muParserHandle_t parser) {
    mupClearFun(parser);
    for (const FormulaFunction *f = formula_functions; f->name; f++)
        if (f->unary)
            mupDefineFun1(parser, f->name, f->unary, true);
        else if (f->binary)
            mupDefineFun2(parser, f->name, f->binary, true);
        else if (f->ternary)
            mupDefineFun3(parser, f->name, f->ternary, true);
        else
            mupDefineMultFun(parser, f->name, f->variadic, false);
}

static muParserHandle_t parser_for(const char *text, double variables[4]) {
    muParserHandle_t parser = mupCreate(muBASETYPE_FLOAT);
    define_functions(parser);
    mupDefineConst(parser, "pi", M_PI);
    mupDefineConst(parser, "e", M_E);
    for (int n = 0; n < 4; n++)
        mupDefineVar(parser, (char[]){FORMULA_VARIABLES[n], '\0'}, &variables[n]);
    mupSetExpr(parser, text);
    return parser;
}

static Evaluator *thread_evaluator(Parsed *p) {
    const pthread_t self = pthread_self();
    for (Evaluator *e = p->evaluators; e; e = e->next)
        if (pthread_equal(e->thread, self))
            return e;
    Evaluator *e = aligned_alloc(_Alignof(Evaluator), sizeof *e);
    if (!e)
        return NULL;
    *e = (Evaluator){.thread = self};
    e->parser = parser_for(p->formula.text, e->variables);
    while (!atomic_compare_exchange_weak(&p->evaluators, &e->next, e))
        continue;
    return e;
}

static double evaluate(const Formula *self, const double x[3], double t) {
    Evaluator *e = thread_evaluator((Parsed *)self);
    if (!e)
        return (double)NAN;
    memcpy(e->variables, (double[]){x[0], x[1], x[2], t}, sizeof e->variables);
    const double value = mupEval(e->parser);
    return mupError(e->parser) ? (double)NAN : value;
}

/* Explains one of muparser's EErrorCodes, which its C header lacks. Its own messages are not used,
 * because they pass through one static buffer that is too short for a long formula. */
static const char *syntax_cause(int code) {
    switch (code) {
    case 2:
    case 25:
        return "it ends too soon";
    case 3:
    case 4:
        return "a comma is out of place";
    case 5:
    case 6:
    case 12:
        return "an operator is missing between two values";
    case 7:
        return "a bracket is out of place";
    case 14:
        return "a function has too many arguments";
    case 15:
        return "a function has too few arguments";
    case 32:
    case 33:
    case 34:
        return "a choice is written 'condition ? a : b'";
    default:
        return "an operator or a number is malformed";
    }
}

/* muparser reports syntax errors only when it evaluates a formula. */
static bool evaluate_once(const char *text, double *value, WispError *error) {
    double variables[4] = {0};
    muParserHandle_t parser = parser_for(text, variables);
    *value = mupEval(parser);
    const bool ok = !mupError(parser) ||
                    error_set(error, WISP_BAD_INPUT, "%s", syntax_cause(mupGetErrorCode(parser)));
    mupRelease(parser);
    return ok;
}

bool formula_parse(const char *text, int allowed, const char *place, Quantity *quantity,
                   WispError *error) {
    const size_t text_bytes = strlen(text) + 1, place_bytes = strlen(place) + 1;
    Parsed *p = error_calloc(error, 1, (int64_t)(sizeof *p + text_bytes + place_bytes));
    if (!p)
        return false;
    int used = 0;
    *quantity = (Quantity){0};
    const bool ok = formula_scan(memcpy(p->texts, text, text_bytes), allowed, &used, error) &&
                    evaluate_once(p->texts, &quantity->value, error);
    if (!ok || !used) {
        free(p);
        return ok && (isfinite(quantity->value) ||
                      error_set(error, WISP_BAD_INPUT, "its value is %s",
                                isnan(quantity->value) ? "undefined" : "infinite"));
    }
    p->formula = (Formula){evaluate,
                           used & USES_SPACE,
                           used & USES_TIME,
                           p->texts,
                           memcpy(p->texts + text_bytes, place, place_bytes),
                           NULL};
    *quantity = (Quantity){0, &p->formula};
    return true;
}

void formula_free(void *formula) {
    Parsed *p = formula;
    for (Evaluator *e = p->evaluators, *next; e; e = next) {
        next = e->next;
        mupRelease(e->parser);
        free(e);
    }
    free(p);
}

#include "io/formula/postfix.h"

#include <stdlib.h>
#include <string.h>

#include "io/decimal.h"
#include "io/formula/functions.h"
#include "io/formula/scan.h"

/* What a value on the stack takes: nothing, nothing until an operation has used it, or a field. */
typedef enum { UNIFORM, COORDINATE, STORED } Storage;

typedef struct {
    const char *at;
    FormulaStep *next;
    Storage stack[FORMULA_MAX_STACK];
    int height;
    WispError *error;
} Compiler;

/* The precedences are muparser's. A sign binds as a product does. */
enum { PRODUCT = 5, POWER = 6 };

static const struct {
    const char *symbol;
    FormulaOperation operation;
    int precedence;
} operators[] = {
    {"||", FORMULA_OR, 1},       {"&&", FORMULA_AND, 2},           {"<=", FORMULA_AT_MOST, 3},
    {">=", FORMULA_AT_LEAST, 3}, {"==", FORMULA_EQUAL, 3},         {"!=", FORMULA_UNEQUAL, 3},
    {"<", FORMULA_LESS, 3},      {">", FORMULA_GREATER, 3},        {"+", FORMULA_ADD, 4},
    {"-", FORMULA_SUBTRACT, 4},  {"*", FORMULA_MULTIPLY, PRODUCT}, {"/", FORMULA_DIVIDE, PRODUCT},
    {"^", FORMULA_POW, POWER}};

static void emit(Compiler *c, FormulaOperation operation, int operands, double number) {
    if (c->error->status != WISP_OK)
        return;
    Storage result = operation >= FORMULA_X && operation <= FORMULA_Z ? COORDINATE : UNIFORM;
    for (int n = 0; n < operands; n++)
        result = c->stack[--c->height] != UNIFORM ? STORED : result;
    c->stack[c->height++] = result;
    *c->next++ = (FormulaStep){operation, operands, number};
    int fields = 0;
    for (int n = 0; n < c->height; n++)
        fields += c->stack[n] == STORED;
    if (fields > FORMULA_MAX_FIELDS || c->height == FORMULA_MAX_STACK)
        error_set(c->error, WISP_BAD_INPUT,
                  "it is nested too deeply for a force; put the inner brackets first, or split it "
                  "among several forces");
}

static bool takes(Compiler *c, const char *symbol) {
    c->at += strspn(c->at, " ");
    const bool is_next = strncmp(c->at, symbol, strlen(symbol)) == 0;
    c->at += is_next * strlen(symbol);
    return is_next;
}

static void expression(Compiler *c);
static void operations(Compiler *c, int least_precedence);

/* min, max and hypot take their arguments in pairs. Those that noise lacks are 0. */
static void call(Compiler *c, const FormulaFunction *f) {
    const bool is_chain = f->variadic && f->operation != FORMULA_NOISE;
    int count = 0;
    do {
        expression(c);
        if (++count > 1 && is_chain)
            emit(c, f->operation, 2, 0);
    } while (takes(c, ","));
    takes(c, ")");
    for (; f->operation == FORMULA_NOISE && count < 4; count++)
        emit(c, FORMULA_NUMBER, 0, 0);
    if (!is_chain && count > 4)
        error_set(c->error, WISP_BAD_INPUT, "noise takes at most 4 arguments in a force");
    if (!is_chain)
        emit(c, f->operation, count, 0);
    else if (count == 1 && f->operation == FORMULA_HYPOT)
        emit(c, FORMULA_ABS, 1, 0);
}

static void name(Compiler *c) {
    const char *word = c->at;
    const size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789");
    c->at += length;
    if (takes(c, "(")) {
        for (const FormulaFunction *f = formula_functions; f->name; f++)
            if (strlen(f->name) == length && strncmp(f->name, word, length) == 0)
                call(c, f);
    } else if (*word == 'p' || *word == 'e') {
        emit(c, FORMULA_NUMBER, 0, *word == 'p' ? M_PI : M_E);
    } else {
        emit(c, (FormulaOperation)(FORMULA_X + (*word == 't' ? 3 : *word - 'x')), 0, 0);
    }
}

static void operand(Compiler *c) {
    if (takes(c, "-")) {
        emit(c, FORMULA_NUMBER, 0, -1);
        operations(c, POWER);
        emit(c, FORMULA_MULTIPLY, 2, 0);
    } else if (takes(c, "+")) {
        operand(c);
    } else if (takes(c, "(")) {
        expression(c);
        takes(c, ")");
    } else if (is_digit(*c->at) || *c->at == '.') {
        double number = 0;
        c->at = decimal_scan(c->at, false, &number);
        emit(c, FORMULA_NUMBER, 0, number);
    } else {
        name(c);
    }
}

/* Precedence climbing. Only a power groups from the right. */
static void operations(Compiler *c, int least_precedence) {
    operand(c);
    for (int n = 0; n < COUNT_OF(operators); n++)
        if (operators[n].precedence >= least_precedence && takes(c, operators[n].symbol)) {
            operations(c, operators[n].precedence + (operators[n].precedence != POWER));
            emit(c, operators[n].operation, 2, 0);
            n = -1;
        }
}

static void expression(Compiler *c) {
    operations(c, 0);
    if (!takes(c, "?"))
        return;
    expression(c);
    takes(c, ":");
    expression(c);
    emit(c, FORMULA_CHOOSE, 3, 0);
}

FormulaStep *formula_to_postfix(const char *text, WispError *error) {
    FormulaStep *steps = error_calloc(error, 2 * (int64_t)strlen(text) + 1, sizeof *steps);
    Compiler c = {text, steps, .error = error};
    if (steps)
        expression(&c);
    if (steps && error->status == WISP_OK) {
        c.next->operation = FORMULA_END;
        return steps;
    }
    free(steps);
    return NULL;
}

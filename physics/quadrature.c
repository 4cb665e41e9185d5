#include "physics/quadrature.h"

#include <math.h>

enum { MAX_BISECTIONS = 8 };

typedef struct {
    double x, y;
} Node;

static double piece_mean(ScalarFunction *f, const void *self, Node a, Node b, int bisections) {
    const double x = (a.x + b.x) / 2;
    const Node middle = {x, f(self, x)};
    const double bend = a.y - 2 * middle.y + b.y;
    const double variation = fabs(a.y - middle.y) + fabs(b.y - middle.y);
    if (bisections == MAX_BISECTIONS || !(fabs(bend) > variation / 4 + 1e-9 * fabs(middle.y)))
        return middle.y + bend / 6;
    return (piece_mean(f, self, a, middle, bisections + 1) +
            piece_mean(f, self, middle, b, bisections + 1)) /
           2;
}

double quadrature_mean(ScalarFunction *f, const void *self, double a, double b, int pieces) {
    Node from = {a, f(self, a)};
    double sum = 0;
    for (int n = 1; n <= pieces; n++) {
        const double x = a + (b - a) * n / pieces;
        const Node to = {x, f(self, x)};
        sum += piece_mean(f, self, from, to, 0);
        from = to;
    }
    return sum / pieces;
}

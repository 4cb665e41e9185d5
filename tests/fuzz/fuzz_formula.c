#include <string.h>

#include "io/formula/formula.h"
#include "tests/fuzz/fuzz.h"

/* Any text must be rejected with a cause, be a finite constant, or be a deterministic formula. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    Quantity q = {0};
    WispError error = {0};
    const bool ok = formula_parse(text, USES_SPACE | USES_TIME, "here", &q, &error);
    free(text);
    REQUIRE(ok ? isfinite(q.value) : error.status == WISP_BAD_INPUT && *error.message);
    if (ok && q.formula) {
        const double x[] = {0.25, -3, 1e30}, first = q.formula->evaluate(q.formula, x, 2);
        REQUIRE(isnan(first) || q.formula->evaluate(q.formula, x, 2) == first);
        formula_free((Formula *)q.formula);
    }
    return 0;
}

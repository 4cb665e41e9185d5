#include "physics/scratch.h"

#include "base/text.h"

Scratch scratch_create(Engine *e, Pool *pool, const Grid *grid, int count, WispError *fault) {
    Scratch s = {count, .fault = fault};
    for (int n = 0; n < count; n++)
        s.fields[n] = field_zeros(e, pool, grid);
    return s;
}

View scratch_acquire(Scratch *s, const char *name) {
    char in_use[256] = "";
    for (int n = 0; n < s->count; n++)
        if (!s->names[n]) {
            s->names[n] = name;
            return s->fields[n];
        }
    for (int n = 0; n < s->count; n++)
        text_append(in_use, sizeof in_use, "%s'%s'", n > 0 ? ", " : "", s->names[n]);
    error_set(s->fault, WISP_FAILED, "a bug in wisp: no scratch field is free for '%s', beside %s",
              name, in_use);
    return s->fields[0];
}

void scratch_exchange(Scratch *s, View field, View replacement) {
    for (int n = 0; n < s->count; n++)
        if (s->names[n] && s->fields[n].address == field.address) {
            s->fields[n] = replacement;
            s->names[n] = NULL;
            return;
        }
    error_set(s->fault, WISP_FAILED,
              "a bug in wisp: a scratch field was released but not acquired");
}

void scratch_release(Scratch *s, View field) {
    scratch_exchange(s, field, field);
}

void scratch_require_released(const Scratch *s) {
    for (int n = 0; n < s->count; n++)
        if (s->names[n])
            error_set(s->fault, WISP_FAILED,
                      "a bug in wisp: the scratch field '%s' was not released", s->names[n]);
}

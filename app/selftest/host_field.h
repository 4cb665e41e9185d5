/* A copy of a field on the host, ghosts and all, indexed as the field is. */
#ifndef WISP_APP_SELFTEST_HOST_FIELD_H
#define WISP_APP_SELFTEST_HOST_FIELD_H

#include "app/selftest/trial.h"
#include "engine/field.h"

static inline Real *trial_get_field(Trial *t, const Grid *g, View field) {
    return (Real *)trial_download(t, field_array(g, field)) + field_first(g);
}

/* Uploads values that came from trial_get_field. */
static inline void trial_put_field(Trial *t, const Grid *g, View field, const Real *values) {
    array_upload(t->e, field_array(g, field), values - field_first(g));
}

#endif

/* A formula of t that passes through given values. It keeps the first before them, and the last
 * after them. */
#ifndef WISP_IO_FORMULA_KEYFRAMES_H
#define WISP_IO_FORMULA_KEYFRAMES_H

#include "base/error.h"
#include "base/formula.h"

typedef enum { EASE_LINEAR, EASE_SMOOTH, EASE_STEP } Ease;

extern const char *const ease_names[]; /* ends with NULL */

typedef struct {
    double time, value;
} Keyframe;

/* The times must rise. The result is one block, which the caller frees. */
Formula *keyframes_new(const Keyframe *keys, int count, Ease ease, const char *place,
                       WispError *error);

#endif

/* A program with several variants holds each as a shared library, which exports only this table.
 * So their symbols stay apart, and an engine's libraries are needed only where it is used. */
#ifndef WISP_APP_PROGRAM_VARIANT_H
#define WISP_APP_PROGRAM_VARIANT_H

#include "base/types.h"

typedef struct {
    int (*main)(int count, char **words);
    bool (*describe)(WispEngineInfo *info, WispError *error); /* the first device, if it opens */
} ProgramVariant;

typedef struct {
    const char *engine, *precision;
    const char *image, *end;
} EmbeddedVariant;

/* wisp_add_program writes this list, which ends with a NULL engine. */
extern const EmbeddedVariant embedded_variants[];

#endif

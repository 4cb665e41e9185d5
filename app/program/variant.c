/* Compiled into each variant of a program, beside the user's main. */
#include "app/program/variant.h"

#include "engine/engine.h"

int main(int count, char **words);

static bool describe(WispEngineInfo *info, WispError *error) {
    Engine *e = engine_create(0, 1, error);
    if (e)
        engine_describe(e, info);
    engine_destroy(e);
    return e != NULL;
}

__attribute__((visibility("default"))) const ProgramVariant wisp_variant = {main, describe};

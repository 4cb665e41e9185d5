/* For an engine that cannot compile kernels at run time. */
#include "engine/runtime/compiler.h"

const char kernel_language[] = "";

Program *program_compile(Engine *e, Pool *pool, const ProgramSource *source, WispError *error) {
    (void)e, (void)pool, (void)source;
    error_set(error, WISP_UNAVAILABLE, "this engine cannot compile kernels at run time");
    return NULL;
}

void program_launch(Engine *e, const Program *program, Box box, const void *args, Array result) {
    (void)e, (void)program, (void)box, (void)args, (void)result; /* there is never a program */
}

/* A kernel that is given at run time is compiled like any other, but at once. */
#include "engine/runtime/compiler.h"

#include <stdlib.h>

#include "engine/opencl/opencl.h"

struct Program {
    ClKernel kernel;
    const char *text;
};

Program *program_compile(Engine *e, Pool *pool, const ProgramSource *source, WispError *error) {
    static const char start[] = "#define WISP_FOR_DEVICE\n";
    Program *program = pool_host(e, pool, sizeof *program, NULL);
    char *text =
        program ? error_calloc(error, (int64_t)(sizeof start + strlen(source->text)), 1) : NULL;
    if (!text)
        return NULL;
    stpcpy(stpcpy(text, start), source->text);
    *program = (Program){
        {"runtime", &program->text, 1, source->args_bytes, source->value_bytes, false}, text};
    char *log = NULL;
    const ClEntry *entry = cl_entry_or_log(e, &program->kernel, 0, &log);
    if (log)
        program_report(error, log);
    program->text = NULL; /* the engine keeps the entry, under this member's address */
    free(log);
    free(text);
    return entry ? program : NULL;
}

void program_launch(Engine *e, const Program *program, Box box, const void *args, Array result) {
    if (program->kernel.value_bytes > 0)
        cl_reduce(e, &program->kernel, 0, args, box, (Scalar){result.view.address});
    else
        cl_map(e, &program->kernel, 0, args, box);
}

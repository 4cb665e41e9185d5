/* What an engine implements to compile kernels at run time. Without it, it gets the part
 * no_compiler. */
#ifndef WISP_ENGINE_RUNTIME_COMPILER_H
#define WISP_ENGINE_RUNTIME_COMPILER_H

#include "base/arrays.h"
#include "engine/binding.h"

/* The text of language.h, with the engine's dialect and forms. */
extern const char kernel_language[];

/* A text that begins with kernel_language, and defines a kernel named `runtime`. Its arguments have
 * the type RuntimeArgs. */
typedef struct {
    const char *text;
    int args_bytes;
    int value_bytes;   /* 0 unless it reduces */
    WispExtent extent; /* along an axis only if the forms have their own REDUCE_ALONG */
} ProgramSource;

typedef struct Program Program;

/* Compiles the text, or finds it in the disk cache. The program belongs to the pool. If the result
 * is NULL, the engine has failed, or `error` has a mistake in the text or a lack of tools. */
Program *program_compile(Engine *e, Pool *pool, const ProgramSource *source, WispError *error);

/* As LAUNCH, REDUCE or REDUCE_ALONG. */
void program_launch(Engine *e, const Program *program, Box box, const void *args, Array result);

/* Gives the compiler's messages to the user, line by line. */
void program_report(WispError *error, const char *log);

#endif

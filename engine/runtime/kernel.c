#include "engine/runtime/kernel.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "engine/axis.h"
#include "engine/runtime/compiler.h"

/* OpenCL's 1,024 bytes, less what a launch adds. The struct is padded to whole Complexes. */
enum { MOST_ARGUMENT_BYTES = 896, ARGUMENT_GRAIN = 16 };

struct WispKernel {
    Runtime *runtime;
    int argument_bytes, value_bytes;
    WispExtent extent;
    const Program *program;
    const Program *later_passes; /* of a reduction along an axis, if that is made of passes */
};

static int padded(int bytes) {
    return (int_max(bytes, 1) + ARGUMENT_GRAIN - 1) / ARGUMENT_GRAIN * ARGUMENT_GRAIN;
}

static void write_arguments(FILE *out, const WispKernelSource *s) {
    fputs("typedef struct __attribute__((aligned(16))) {\n", out);
    for (const WispParameter *p = s->parameters; p < s->parameters + s->parameter_count; p++)
        if (!p->value)
            fprintf(out, "%s %s;\n", p->type, p->name);
    fprintf(out,
            "%s} RuntimeGiven;\ntypedef char the_arguments_differ_in_size_from_argument_bytes"
            "[sizeof(RuntimeGiven) == %d ? 1 : -1];\n",
            s->argument_bytes ? "" : "int none;\n", padded(s->argument_bytes));
    if (s->reduction)
        fprintf(out, "typedef char the_reduction_differs_in_size[sizeof(%s) == %d ? 1 : -1];\n",
                s->reduction->type, s->reduction->bytes);
}

/* The body becomes a function of its own, in which the name `a` is free for the user. */
static void write_body(FILE *out, const WispKernelSource *s) {
    fprintf(out, "INLINE %s runtime_point(const RuntimeGiven *runtime_given, Point at) {\n",
            s->reduction ? s->reduction->type : "void");
    for (const WispParameter *p = s->parameters; p < s->parameters + s->parameter_count; p++)
        fprintf(out, "const %s %s = %s%s;\n", p->type, p->name, p->value ? "" : "runtime_given->",
                p->value ? p->value : p->name);
    fprintf(out, "#line 1 \"kernel\"\n%s\n}\n#line 1 \"launch\"\n", s->body);
}

/* `pass` names the kernel of axis.h that is to be compiled, or is NULL. */
static void write_kernel(FILE *out, const WispReduction *r, const char *pass) {
    const char *name = pass ? "runtime_along" : "runtime";
    if (r)
        fprintf(out, "KERNEL_REDUCE%s(%s, RuntimeGiven, %s, (%s), %s, NO_TAG) { return ",
                r->extent == WISP_OVER_BOX ? "" : "_ALONG", name, r->type, r->identity, r->combine);
    else
        fputs("KERNEL(runtime, RuntimeGiven) { ", out);
    fputs("runtime_point(a, at); }\n", out);
    if (!pass)
        fputs("typedef RuntimeGiven RuntimeArgs;\n", out);
    else
        fprintf(out,
                "typedef runtime_along_Pass RuntimeArgs;\n"
                "KERNEL(runtime, RuntimeArgs) { runtime_along_%s, at); }\n",
                pass);
}

static const Program *compile(Runtime *r, const WispKernelSource *s, const char *pass,
                              WispError *error) {
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (out) {
        fprintf(out, "#define WISP_RUNTIME\n#define WISP_REAL_BITS %d\n%s", WISP_REAL_BITS,
                sizeof(Wide) < sizeof(double) ? "#define WISP_NO_DOUBLE\n" : "");
        fprintf(out, "%s\n#line 1 \"header\"\n%s\n#line 1 \"parameters\"\n", kernel_language,
                s->header ? s->header : "");
        write_arguments(out, s);
        write_body(out, s);
        write_kernel(out, s->reduction, pass);
    }
    ProgramSource source = {.args_bytes = padded(s->argument_bytes)};
    if (pass)
        source.args_bytes += padded(sizeof(AxisPass));
    else if (s->reduction)
        source =
            (ProgramSource){NULL, source.args_bytes, s->reduction->bytes, s->reduction->extent};
    const Program *program = NULL;
    if (!out || fclose(out) != 0) {
        error_set(error, WISP_FAILED, "the host is out of memory");
    } else {
        source.text = text;
        program = program_compile(r->e, &r->kernels, &source, error);
    }
    free(text);
    return program;
}

void program_report(WispError *error, const char *log) {
    if (error->status != WISP_OK)
        return;
    error->status = WISP_BAD_INPUT;
    text_format(error->message, sizeof error->message, "the kernel does not compile:\n%s", log);
}

static bool check_source(const WispKernelSource *s, WispError *error) {
    const WispReduction *r = s->reduction;
    bool is_whole = s->body && s->parameter_count >= 0 && (s->parameters || !s->parameter_count) &&
                    (!r || (r->type && r->identity && r->combine && r->extent <= WISP_ALONG_J));
    for (int n = 0; is_whole && n < s->parameter_count; n++)
        is_whole = s->parameters[n].type && s->parameters[n].name;
    if (!is_whole)
        return error_set(error, WISP_BAD_INPUT,
                         "a kernel needs a body, a type and a name for each parameter, and a type, "
                         "an identity and an operation for a reduction");
    if (s->argument_bytes < 0 || s->argument_bytes > MOST_ARGUMENT_BYTES)
        return error_set(error, WISP_BAD_INPUT,
                         "a kernel's arguments may take %d bytes, not %d; put some into an array",
                         MOST_ARGUMENT_BYTES, s->argument_bytes);
    return !r || (r->bytes > 0 && r->bytes <= SCALAR_BYTES) ||
           error_set(error, WISP_BAD_INPUT, "a reduction's type may take %d bytes, not %d",
                     SCALAR_BYTES, r->bytes);
}

WispKernel *runtime_compile(Runtime *r, const WispKernelSource *s, WispError *error) {
    WispKernel k = {r, s->argument_bytes, s->reduction ? s->reduction->bytes : 0,
                    .extent = s->reduction ? s->reduction->extent : WISP_OVER_BOX};
    if (!runtime_ok(r, error) || !check_source(s, error))
        return NULL;
    if (k.extent == WISP_OVER_BOX || !AXIS_TAKES_PASSES)
        k.program = compile(r, s, NULL, error);
    else if ((k.later_passes = compile(r, s, "lanes_body(&a->pass", error)))
        k.program = compile(r, s, "terms_body(a", error);
    WispKernel *kernel = k.program ? pool_host(r->e, &r->kernels, sizeof *kernel, NULL) : NULL;
    if (kernel)
        *kernel = k;
    return runtime_ok(r, error) ? kernel : NULL;
}

/* The pass follows the user's arguments, as in the struct that axis.h declares. */
static void launch_passes(Engine *e, const WispKernel *k, Box box, char *args, Array result) {
    AxisPass pass =
        axis_first_pass(e, "a kernel", result, k->value_bytes, box, k->extent == WISP_ALONG_J);
    const Program *program = k->program;
    do {
        memcpy(args + padded(k->argument_bytes), &pass, sizeof pass);
        program_launch(e, program, axis_box(pass), args, (Array){0});
        program = k->later_passes;
    } while (axis_next_pass(&pass));
}

static bool check_launch(const Runtime *r, const WispKernel *k, Box box, WispError *error) {
    double points = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double length = fmax((double)box.high[axis] - box.low[axis], 0);
        points *= length > INT_MAX ? (double)INFINITY : length;
    }
    if (k->runtime != r)
        return error_set(error, WISP_BAD_INPUT, "the kernel was compiled for another engine");
    return points <= 0x1p48 || error_set(error, WISP_BAD_INPUT, "a kernel's box is too large");
}

bool runtime_launch(Runtime *r, const WispKernel *k, const WispBox *given, const void *arguments,
                    WispAddress result, WispError *error) {
    _Alignas(ARGUMENT_GRAIN) char args[MOST_ARGUMENT_BYTES + sizeof(AxisPass) + ARGUMENT_GRAIN];
    Box box;
    memcpy(&box, given, sizeof box);
    if (!check_launch(r, k, box, error))
        return false;
    const int64_t lines = (int64_t)box_length(box, k->extent == WISP_ALONG_I) * box_length(box, 2);
    const Array values = {view_of_address(result), k->extent == WISP_OVER_BOX ? 1 : lines,
                          k->value_bytes};
    if ((k->argument_bytes > 0 && !arguments) || (values.count * values.size > 0 && !result))
        return error_set(error, WISP_BAD_INPUT, "a kernel's arguments or its result are missing");
    if (k->argument_bytes > 0)
        memcpy(args, arguments, (size_t)k->argument_bytes);
    if (k->later_passes)
        launch_passes(r->e, k, box, args, values);
    else
        program_launch(r->e, k->program, box, args, values);
    return runtime_ok(r, error);
}

/* How a kernel's body becomes a launch on OpenCL.
 *
 * A kernel header is read twice. The build preprocesses it for the device, and embeds the text
 * under a name for each kernel (embed.cmake). As C, each body becomes a call, which at its first
 * use compiles that text with entry.cl. */
#ifndef WISP_ENGINE_OPENCL_FORMS_H
#define WISP_ENGINE_OPENCL_FORMS_H

#ifdef WISP_FOR_DEVICE

#define ENGINE_MAP(name, Args) typedef Args name##_arguments_type, KERNEL_SYMBOL(name);
#define ENGINE_STAGED ENGINE_MAP
#define ENGINE_REDUCE(name, Args, Type) ENGINE_MAP(name, Args) typedef Type name##_value_type;

#else
#include "engine/engine.h"

typedef struct {
    const char *name;
    const char *const *source;
    int tags, args_bytes;
    int value_bytes; /* 0 unless it reduces */
    bool is_staged;
} ClKernel;

void cl_map(Engine *e, const ClKernel *kernel, int tag, const void *args, Box box);
void cl_reduce(Engine *e, const ClKernel *kernel, int tag, const void *args, Box box,
               Scalar result);

/* OpenCL promises 1,024 bytes for a kernel's arguments, and ROCm gives no more. entry.cl adds a
 * Box, and to a reduction 40 bytes more. */
#define CL_CHECK_SIZE(name, Args, added)                         \
    _Static_assert(sizeof(Args) + sizeof(Box) + (added) <= 1024, \
                   "the arguments of the kernel " #name " exceed OpenCL's 1,024 bytes");

#define CL_KERNEL_OF(name, Args, ...) \
    { #name, &KERNEL_SYMBOL(name), name##_tags, sizeof(Args), __VA_ARGS__ }

#define CL_MAP(name, Args, is_staged)                                          \
    CL_CHECK_SIZE(name, Args, 0)                                               \
    extern const char *const KERNEL_SYMBOL(name);                              \
    INLINE void name##_launch(Engine *e, Box box, const Args *args) {          \
        static const ClKernel kernel = CL_KERNEL_OF(name, Args, 0, is_staged); \
        cl_map(e, &kernel, name##_tag(args), args, box);                       \
    }

#define ENGINE_MAP(name, Args) CL_MAP(name, Args, false)
#define ENGINE_STAGED(name, Args) CL_MAP(name, Args, true)

#define ENGINE_REDUCE(name, Args, Type)                                               \
    CL_CHECK_SIZE(name, Args, 40)                                                     \
    extern const char *const KERNEL_SYMBOL(name);                                     \
    INLINE void name##_reduce(Engine *e, Scalar result, Box box, const Args *args) {  \
        static const ClKernel kernel = CL_KERNEL_OF(name, Args, sizeof(Type), false); \
        cl_reduce(e, &kernel, name##_tag(args), args, box, result);                   \
    }

#endif
#endif

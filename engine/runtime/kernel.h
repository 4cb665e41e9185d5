/* Kernels that are compiled at run time, from a body and its parameters. */
#ifndef WISP_ENGINE_RUNTIME_KERNEL_H
#define WISP_ENGINE_RUNTIME_KERNEL_H

#include "engine/runtime/runtime.h"

/* These implement wisp_kernel_compile and wisp_kernel_launch. */
WispKernel *runtime_compile(Runtime *r, const WispKernelSource *source, WispError *error);
bool runtime_launch(Runtime *r, const WispKernel *kernel, const WispBox *box, const void *arguments,
                    WispAddress result, WispError *error);

#endif

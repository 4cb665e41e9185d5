/* Forms that make every body an OpenCL kernel, so that a compiler can check each kernel header. */
#ifndef WISP_ENGINE_OPENCL_CHECK_FORMS_H
#define WISP_ENGINE_OPENCL_CHECK_FORMS_H

/* A kernel's parameter may hold no pointer and no bool, which this makes the compiler check. */
#define ENGINE_MAP(name, Args)                                                           \
    __kernel void name##_kernel(Args a, int tag) {                                       \
        name##_fix_tag(&a, tag);                                                         \
        name##_body(&a, point_of(get_global_id(0), get_global_id(1), get_global_id(2))); \
    }
#define ENGINE_REDUCE(name, Args, Type) ENGINE_MAP(name, Args)

#endif

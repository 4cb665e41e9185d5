/* Preloaded, it makes PoCL's device pass for others, and holds the engine to a rule that PoCL does
 * not need. The environment says what to do:
 *
 *     DISGUISE   any of the words gpu, no-svm, no-f64, no-atomics, small, strict, and new-driver
 *     DISCRETE, NO_F64   part of the name of the one device that has memory of its own, or no f64
 *     FAIL_CALL  "NAME N": that call fails from its N-th time on
 *     CALL_LOG   a file, to which each compilation from source adds a line */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DRIVERS(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static bool is(const char *word) {
    const char *words = getenv("DISGUISE");
    return words && strstr(words, word);
}

static bool fails(const char *call) {
    static long times;
    const char *wish = getenv("FAIL_CALL");
    return wish && strncmp(wish, call, strlen(call)) == 0 &&
           ++times >= strtol(wish + strlen(call), NULL, 10);
}

static void hide(char *text, const char *word) {
    for (char *at = strstr(text, word); at; at = strstr(at, word))
        memset(at, ' ', strlen(word));
}

static bool is_named(cl_device_id device, const char *variable) {
    char name[256] = "";
    DRIVERS(clGetDeviceInfo)(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    const char *part = getenv(variable);
    return part && strstr(name, part);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    if (param_name == CL_DEVICE_SVM_CAPABILITIES && is("no-svm"))
        return CL_INVALID_VALUE; /* as OpenCL 1.2 answers */
    const cl_int status = DRIVERS(clGetDeviceInfo)(device, param_name, param_value_size,
                                                   param_value, param_value_size_ret);
    if (status != CL_SUCCESS || !param_value)
        return status;
    if (param_name == CL_DEVICE_TYPE && is("gpu"))
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    if (param_name == CL_DEVICE_GLOBAL_MEM_SIZE && is("small"))
        *(cl_ulong *)param_value = 64 << 20;
    if (param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && is("small"))
        *(cl_ulong *)param_value = 16 << 20;
    if (param_name == CL_DEVICE_EXTENSIONS && (is("no-f64") || is_named(device, "NO_F64")))
        hide(param_value, "cl_khr_fp64");
    if (param_name == CL_DEVICE_EXTENSIONS && is("no-atomics"))
        hide(param_value, "cl_khr_int64_base_atomics");
    if (param_name == CL_DEVICE_HOST_UNIFIED_MEMORY && is_named(device, "DISCRETE"))
        *(cl_bool *)param_value = CL_FALSE;
    if (param_name == CL_DRIVER_VERSION && is("new-driver"))
        *(char *)param_value = '9';
    return status;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    const char *name = getenv("CALL_LOG");
    FILE *log = name ? fopen(name, "a") : NULL;
    if (log) {
        fputs("compiled\n", log);
        fclose(log);
    }
    if (fails(__func__) || (is("no-atomics") && strstr(strings[0], "atom_")))
        return DRIVERS(clCreateProgramWithSource)(context, 1, (const char *[]){"no C at all"}, NULL,
                                                  errcode_ret);
    return DRIVERS(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
    return fails(__func__)
               ? CL_OUT_OF_RESOURCES
               : DRIVERS(clEnqueueSVMMemcpy)(command_queue, blocking_copy, dst_ptr, src_ptr, size,
                                             num_events_in_wait_list, event_wait_list, event);
}

/* The rule: a kernel must have been told of each allocation that it may reach, and of none that is
 * gone. Sets of addresses are compared by their sums. It is for programs with one engine. */
static uintptr_t allocated;
static struct {
    cl_kernel kernel;
    uintptr_t sum;
} told[1024];

static uintptr_t *told_to(cl_kernel kernel) {
    size_t n = 0;
    while (n + 1 < sizeof told / sizeof *told && told[n].kernel && told[n].kernel != kernel)
        n++;
    told[n].kernel = kernel;
    return &told[n].sum;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    void *address = fails(__func__) ? NULL : DRIVERS(clSVMAlloc)(context, flags, size, alignment);
    allocated += (uintptr_t)address;
    return address;
}

void clSVMFree(cl_context context, void *svm_pointer) {
    allocated -= (uintptr_t)svm_pointer;
    DRIVERS(clSVMFree)(context, svm_pointer);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void *param_value) {
    uintptr_t *sum = told_to(kernel);
    *sum = 0;
    for (size_t n = 0; n < param_value_size / sizeof *sum; n++)
        *sum += ((const uintptr_t *)param_value)[n];
    return DRIVERS(clSetKernelExecInfo)(kernel, param_name, param_value_size, param_value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    if (fails(__func__) || (is("strict") && *told_to(kernel) != allocated))
        return CL_OUT_OF_RESOURCES;
    return DRIVERS(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                           global_work_size, local_work_size,
                                           num_events_in_wait_list, event_wait_list, event);
}

__attribute__((destructor)) static void report_leaks(void) {
    if (allocated)
        fputs("disguise: shared virtual memory was not freed\n", stderr);
}

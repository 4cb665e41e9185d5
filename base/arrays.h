/* The plain data of arrays that stay on an engine, and of kernels that are compiled at run time. */
#ifndef WISP_BASE_ARRAYS_H
#define WISP_BASE_ARRAYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An address in an engine's memory. A kernel takes it as a View. */
typedef uintptr_t WispAddress;

/* Whether other libraries can use those addresses. */
typedef enum { WISP_MEMORY_OPAQUE, WISP_MEMORY_HOST, WISP_MEMORY_CUDA } WispMemoryKind;

typedef struct {
    WispMemoryKind kind;
    uintptr_t stream; /* the engine's cudaStream_t, or 0 */
    int wide_bytes;   /* of a kernel's Wide: 8, or 4 on a device with no double */
} WispMemoryInfo;

/* A matrix of the engine's Reals or Complexes. Element (i, j) is number i + j·stride, or if it is
 * stored by rows, j + i·stride. */
typedef struct {
    WispAddress address;
    int64_t rows, cols, stride;
    bool is_by_rows, is_complex;
} WispArray;

/* `batch` Fourier transforms of n[0] × n[1] × n[2] contiguous values, where n[0] varies fastest.
 * The spectrum of real values has n[0]/2 + 1 waves on that axis. Nothing is normalised. */
typedef struct {
    int n[3], batch;
    bool is_real, is_inverse;
} WispTransform;

/* Sets y = A x, both on the engine, and returns whether it could. It may use the engine. */
typedef bool WispApply(void *context, WispAddress y, WispAddress x);

/* A linear map: `matrix` if `apply` is NULL. Otherwise `matrix` gives only the size and the type.
 */
typedef struct {
    WispArray matrix;
    WispApply *apply;
    void *context;
} WispOperator;

/* A name that a kernel's body can read. */
typedef struct {
    const char *type, *name;
    const char *value; /* NULL for an argument; or an expression, such as a tag's constant */
} WispParameter;

typedef enum { WISP_OVER_BOX, WISP_ALONG_I, WISP_ALONG_J } WispExtent;

/* As in KERNEL_REDUCE. Along an axis it gives a value for each line of the box, in its order. */
typedef struct {
    const char *type, *identity, *combine;
    int bytes; /* of the type */
    WispExtent extent;
} WispReduction;

/* The compiler's messages call the two texts "header" and "kernel". */
typedef struct {
    const char *header; /* types and functions; may be NULL */
    const char *body;   /* for the Point `at` */
    const WispParameter *parameters;
    int parameter_count;
    int argument_bytes;             /* of a struct that has the arguments as its members */
    const WispReduction *reduction; /* NULL unless the body returns values to combine */
} WispKernelSource;

/* The points with low ≤ (i, j, k) < high. */
typedef struct {
    int low[3], high[3];
} WispBox;

typedef struct WispKernel WispKernel;

#endif

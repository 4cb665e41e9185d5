/* The operands of the libraries' stand-ins, which all compute in complex double. */
#ifndef WISP_TESTS_ENGINE_CUDASIM_OPERAND_H
#define WISP_TESTS_ENGINE_CUDASIM_OPERAND_H

#include <cublas_v2.h>

#include <complex>
#include <cstring>
#include <vector>

#include "tests/engine/cudasim/sim.h"

using Value = std::complex<double>;

inline bool is_complex(cudaDataType type) {
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

inline bool is_single(cudaDataType type) {
    return type == CUDA_R_32F || type == CUDA_C_32F;
}

inline size_t size_of(cudaDataType type) {
    return (is_single(type) ? sizeof(float) : sizeof(double)) * (is_complex(type) ? 2 : 1);
}

template <class Part> Value load_as(const void *data, int64_t n, bool two_parts) {
    const Part *parts = static_cast<const Part *>(data);
    return two_parts ? Value(std::complex<Part>(parts[2 * n], parts[2 * n + 1]))
                     : Value(std::complex<Part>(parts[n]));
}

template <class Part> void store_as(void *data, int64_t n, bool two_parts, Value value) {
    Part *parts = static_cast<Part *>(data) + (two_parts ? 2 * n : n);
    parts[0] = static_cast<Part>(value.real());
    if (two_parts)
        parts[1] = static_cast<Part>(value.imag());
}

inline Value load(cudaDataType type, const void *data, int64_t n) {
    return (is_single(type) ? load_as<float> : load_as<double>)(data, n, is_complex(type));
}

inline void store(cudaDataType type, void *data, int64_t n, Value value) {
    (is_single(type) ? store_as<float> : store_as<double>)(data, n, is_complex(type), value);
}

/* α or β. The pointer mode stays at its default, the host. */
inline Value host_factor(cudaDataType type, const void *address) {
    sim::require_host(address);
    return load(type, address, 0);
}

/* A matrix by columns in device memory, checked as it is named. */
struct Operand {
    cudaDataType type;
    void *data;
    int64_t rows, cols, stride;

    Operand(cudaDataType its_type, const void *address, int64_t m, int64_t n, int64_t leading)
        : type(its_type), data(const_cast<void *>(address)), rows(m), cols(n), stride(leading) {
        REQUIRE(rows > 0 && cols > 0, "a dimension is not positive");
        REQUIRE(stride >= rows, "a leading dimension is less than the number of rows");
        const auto span = static_cast<size_t>(rows + (cols - 1) * stride);
        sim::require_device(data, span * size_of(type), size_of(type));
    }

    /* The matrix A for which op(A) is m × n. */
    static Operand before(cublasOperation_t op, cudaDataType its_type, const void *address,
                          int64_t m, int64_t n, int64_t leading) {
        return {its_type, address, op == CUBLAS_OP_N ? m : n, op == CUBLAS_OP_N ? n : m, leading};
    }

    Value get(int64_t i, int64_t j, cublasOperation_t op = CUBLAS_OP_N) const {
        const Value value = load(type, data, op == CUBLAS_OP_N ? i + j * stride : j + i * stride);
        return op == CUBLAS_OP_C ? std::conj(value) : value;
    }

    void set(int64_t i, int64_t j, Value value) const {
        store(type, data, i + j * stride, value);
    }

    std::vector<Value> read() const {
        std::vector<Value> values(static_cast<size_t>(rows * cols));
        for (int64_t n = 0; n < rows * cols; n++)
            values[n] = get(n % rows, n / rows);
        return values;
    }

    void write(const std::vector<Value> &values) const {
        for (int64_t n = 0; n < rows * cols; n++)
            set(n % rows, n / rows, values[n]);
    }
};

/* Workspace that a call asked for. Whatever was in it is lost. */
inline void use_workspace(cudaStream_t stream, void *address, size_t given, size_t needed) {
    REQUIRE(given >= needed, "the workspace is smaller than the library asked for");
    sim::require_device(address, given, 16);
    sim::enqueue(stream, [=] { memset(address, 0xff, needed); });
}

/* Create, Destroy and SetStream, for a handle that holds only its stream. */
#define HANDLE_CALLS(prefix, Context, Status, failure)               \
    struct Context {                                                 \
        cudaStream_t stream;                                         \
    };                                                               \
    Status prefix##Create(Context **handle) {                        \
        CALL(Status, failure);                                       \
        *handle = sim::create(Context{});                            \
        return {};                                                   \
    }                                                                \
    Status prefix##Destroy(Context *handle) {                        \
        RELEASE(Status, failure, handle);                            \
    }                                                                \
    Status prefix##SetStream(Context *handle, cudaStream_t stream) { \
        CALL(Status, failure);                                       \
        handle->stream = stream;                                     \
        return {};                                                   \
    }

#endif

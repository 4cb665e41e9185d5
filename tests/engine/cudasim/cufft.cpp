/* cuFFT, by the sum that defines a transform, along one axis after another. */
#include <cufft.h>

#include <map>

#include "tests/engine/cudasim/operand.h"

#define FFT_CALL CALL(cufftResult, CUFFT_EXEC_FAILED)

namespace {

struct Plan {
    std::vector<int64_t> lengths; /* the fastest first */
    int64_t count = 1;            /* in the whole batch */
    cufftType type = {};
    bool allocates = true;
    void *work = nullptr;
    cudaStream_t stream = nullptr;

    size_t work_bytes() const {
        return static_cast<size_t>(count + type);
    }
};

std::map<cufftHandle, Plan> plans;

Plan &plan_of(cufftHandle handle) {
    REQUIRE(plans.count(handle), "there is no such plan");
    return plans[handle];
}

void transform(const Plan &plan, std::vector<Value> &x, int sign) {
    int64_t stride = 1;
    for (const int64_t n : plan.lengths) {
        std::vector<Value> roots(n), y(x.size());
        for (int64_t k = 0; k < n; k++)
            roots[k] = std::polar(1.0, sign * 2 * M_PI * double(k) / double(n));
        for (int64_t c = 0; c < plan.count; c++)
            for (int64_t k = c / stride % n, m = 0; m < n; m++)
                y[c] += x[c + (m - k) * stride] * roots[k * m % n];
        x = y;
        stride *= n;
    }
}

/* The index of wave −k, given that of k. */
int64_t opposite(const Plan &plan, int64_t c) {
    int64_t index = 0, stride = 1;
    for (const int64_t n : plan.lengths) {
        index += (n - c / stride % n) % n * stride;
        stride *= n;
    }
    return index + c / stride * stride;
}

/* Real data keeps only the first waves of each row, and the inverse destroys them. */
void run(const Plan &plan, const Operand &from, const Operand &to, int sign) {
    const int64_t n = plan.lengths[0];
    std::vector<Value> x(plan.count);
    for (int64_t c = 0; c < plan.count; c++) {
        const int64_t kept = c % n < from.rows ? c : opposite(plan, c);
        const Value value = from.get(kept % n, kept / n);
        x[c] = kept == c ? value : std::conj(value);
    }
    transform(plan, x, sign);
    for (int64_t c = 0; c < plan.count; c++)
        if (c % n < to.rows)
            to.set(c % n, c / n, x[c]);
    if (!is_complex(to.type))
        from.write(std::vector<Value>(x.size(), std::nan("")));
}

cufftResult execute(cufftHandle handle, cufftType type, cudaDataType from_type, void *from,
                    cudaDataType to_type, void *to, int sign) {
    const Plan &plan = plan_of(handle);
    REQUIRE(plan.type == type, "the plan is for another type");
    const bool real = from_type != to_type;
    REQUIRE(!real || from != to, "a real transform in place is not simulated");
    const auto operand = [&](cudaDataType its_type, void *data) {
        const int64_t n = plan.lengths[0], row = real && is_complex(its_type) ? n / 2 + 1 : n;
        sim::require_device(data, 1, std::max(size_of(from_type), size_of(to_type)));
        return Operand(its_type, data, row, plan.count / n, row);
    };
    if (!plan.allocates)
        use_workspace(plan.stream, plan.work, plan.work_bytes(), plan.work_bytes());
    sim::counts.launches++;
    sim::enqueue(plan.stream, [plan, sign, x = operand(from_type, from), y = operand(to_type, to)] {
        run(plan, x, y, sign);
    });
    return CUFFT_SUCCESS;
}

} // namespace

cufftResult cufftCreate(cufftHandle *handle) {
    FFT_CALL;
    static cufftHandle next;
    plans[ *handle = next++] = {};
    sim::counts.alive++;
    return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle handle) {
    const int status = sim::enter(__func__, CUFFT_INVALID_PLAN);
    REQUIRE(plans.erase(handle), "there is no such plan");
    sim::counts.alive--;
    return static_cast<cufftResult>(status);
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
    FFT_CALL;
    REQUIRE(plan_of(handle).lengths.empty(), "it must come before the plan is made");
    plan_of(handle).allocates = allocates;
    return CUFFT_SUCCESS;
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *lengths,
                                long long *inembed, long long, long long, long long *onembed,
                                long long, long long, cufftType type, long long batch,
                                size_t *work_bytes) {
    FFT_CALL;
    REQUIRE(rank >= 1 && rank <= 3, "the rank is 1, 2 or 3");
    REQUIRE(!inembed && !onembed && batch >= 1, "that layout is not simulated");
    Plan &plan = plan_of(handle);
    for (int axis = rank - 1; axis >= 0; axis--) {
        plan.lengths.push_back(lengths[axis]);
        plan.count *= lengths[axis];
    }
    plan.count *= batch;
    plan.type = type;
    *work_bytes = plan.work_bytes();
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
    FFT_CALL;
    plan_of(handle).stream = stream;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *work) {
    FFT_CALL;
    plan_of(handle).work = work;
    return CUFFT_SUCCESS;
}

#define TRANSFORMS(C2C, R2C, C2R, R, C, real, complex)                         \
    cufftResult cufftExec##C2C(cufftHandle handle, C *from, C *to, int sign) { \
        FFT_CALL;                                                              \
        return execute(handle, CUFFT_##C2C, complex, from, complex, to, sign); \
    }                                                                          \
    cufftResult cufftExec##R2C(cufftHandle handle, R *from, C *to) {           \
        FFT_CALL;                                                              \
        return execute(handle, CUFFT_##R2C, real, from, complex, to, -1);      \
    }                                                                          \
    cufftResult cufftExec##C2R(cufftHandle handle, C *from, R *to) {           \
        FFT_CALL;                                                              \
        return execute(handle, CUFFT_##C2R, complex, from, real, to, 1);       \
    }

TRANSFORMS(C2C, R2C, C2R, cufftReal, cufftComplex, CUDA_R_32F, CUDA_C_32F)
TRANSFORMS(Z2Z, D2Z, Z2D, cufftDoubleReal, cufftDoubleComplex, CUDA_R_64F, CUDA_C_64F)

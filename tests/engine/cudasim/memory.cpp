/* Device memory and pinned memory, and transfers. */
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "tests/engine/cudasim/sim.h"

namespace {

/* An allocation ends as near to a page that always faults as its alignment lets it. */
struct Block {
    size_t bytes;
    int device;
    char *pages;
    size_t page_bytes;
};

using Blocks = std::map<const char *, Block>;
Blocks device_blocks, pinned_blocks;

constexpr size_t ALIGNMENT = 256;
const size_t PAGE = static_cast<size_t>(sysconf(_SC_PAGESIZE));

size_t round_up(size_t bytes, size_t grain) {
    return (bytes + grain - 1) / grain * grain;
}

const Block *block_of(const Blocks &blocks, const void *address, size_t bytes) {
    const char *first = static_cast<const char *>(address);
    auto after = blocks.upper_bound(first);
    if (after == blocks.begin())
        return nullptr;
    --after;
    return first + bytes <= after->first + after->second.bytes ? &after->second : nullptr;
}

size_t total_bytes() {
    return static_cast<size_t>(sim::setting("CUDASIM_MEGABYTES", 1024)) << 20;
}

size_t free_bytes() {
    size_t left = total_bytes();
    for (const auto &[address, block] : device_blocks)
        left -= block.device == sim::current_device ? std::min(block.bytes, left) : 0;
    return left;
}

/* Full of NaN. */
char *allocate(Blocks &blocks, size_t bytes, int protection) {
    const size_t page_bytes = round_up(bytes, PAGE);
    void *mapping = mmap(nullptr, page_bytes + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    REQUIRE(mapping != MAP_FAILED, "the host is out of memory");
    char *pages = static_cast<char *>(mapping) + PAGE;
    char *address = pages + page_bytes - round_up(bytes, ALIGNMENT);
    mprotect(pages, page_bytes, PROT_READ | PROT_WRITE);
    memset(pages, 0xff, page_bytes);
    mprotect(pages, page_bytes, protection);
    ASAN_POISON_MEMORY_REGION(pages, page_bytes);
    ASAN_UNPOISON_MEMORY_REGION(address, bytes);
    blocks[address] = {bytes, sim::current_device, pages, page_bytes};
    sim::counts.allocations++;
    sim::counts.alive++;
    return address;
}

cudaError_t release(const char *call, Blocks &blocks, void *address) {
    const int status = sim::enter(call, cudaErrorUnknown);
    const auto found = blocks.find(static_cast<char *>(address));
    REQUIRE(found != blocks.end(), "that is not the start of such an allocation");
    sim::require_idle();
    const Block &block = found->second;
    ASAN_UNPOISON_MEMORY_REGION(block.pages, block.page_bytes);
    munmap(block.pages - PAGE, block.page_bytes + 2 * PAGE);
    blocks.erase(found);
    sim::counts.alive--;
    return static_cast<cudaError_t>(status);
}

} // namespace

char *sim::lend(size_t bytes) {
    char *address = allocate(device_blocks, bytes, PROT_NONE);
    counts.allocations--;
    return address;
}

void sim::take_back(char *address) {
    const Block block = device_blocks.at(address);
    REQUIRE(mmap(block.pages, block.page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1,
                 0) != MAP_FAILED,
            "the host is out of memory");
    device_blocks.erase(address);
    counts.alive--;
}

void sim::open_memory(bool open) {
    for (const auto &[address, block] : device_blocks)
        mprotect(block.pages, block.page_bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void sim::require_device(const void *address, size_t bytes, size_t alignment) {
    const Block *block = block_of(device_blocks, address, 1);
    REQUIRE(block && block->device == current_device, "a pointer is not to this device's memory");
    REQUIRE(block_of(device_blocks, address, bytes), "an operand runs past its allocation");
    REQUIRE(reinterpret_cast<uintptr_t>(address) % alignment == 0, "an operand is misaligned");
}

void sim::require_pinned(const void *address, size_t bytes) {
    REQUIRE(block_of(pinned_blocks, address, bytes), "the host's side is not in pinned memory");
}

void sim::require_host(const void *address) {
    REQUIRE(address && !block_of(device_blocks, address, 1), "a pointer is not to host memory");
}

int cudasim_is_device_memory(const void *address, long bytes) {
    if (!block_of(device_blocks, address, 1))
        return 0;
    sim::require_device(address, static_cast<size_t>(bytes), 1);
    return 1;
}

void cudasim_copy_now(void *to, const void *from, long bytes) {
    sim::open_memory(true);
    memcpy(to, from, static_cast<size_t>(bytes));
    sim::open_memory(false);
}

cudaError_t cudaMemGetInfo(size_t *left, size_t *total) {
    RUNTIME_CALL;
    *left = free_bytes();
    *total = total_bytes();
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **address, size_t bytes) {
    RUNTIME_CALL;
    if (bytes > free_bytes())
        return sim::last_error = cudaErrorMemoryAllocation;
    *address = allocate(device_blocks, bytes, PROT_NONE);
    return cudaSuccess;
}

/* It fills the card first. The host may touch real managed memory, but the engine never does. */
cudaError_t cudaMallocManaged(void **address, size_t bytes, unsigned flags) {
    RUNTIME_CALL;
    REQUIRE(flags == cudaMemAttachGlobal, "that attachment is not simulated");
    if (bytes > free_bytes() && !sim::setting("CUDASIM_PAGING", 1))
        return sim::last_error = cudaErrorMemoryAllocation;
    *address = allocate(device_blocks, bytes, PROT_NONE);
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **address, size_t bytes, unsigned) {
    RUNTIME_CALL;
    *address = allocate(pinned_blocks, bytes, PROT_READ | PROT_WRITE);
    return cudaSuccess;
}

cudaError_t cudaFree(void *address) {
    return release(__func__, device_blocks, address);
}

cudaError_t cudaFreeHost(void *address) {
    return release(__func__, pinned_blocks, address);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
    RUNTIME_CALL;
    sim::require_device(to, bytes, 1);
    sim::enqueue(stream, [=] { memset(to, value, bytes); });
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    RUNTIME_CALL;
    const bool up = kind == cudaMemcpyHostToDevice, down = kind == cudaMemcpyDeviceToHost;
    REQUIRE(up || down || kind == cudaMemcpyDeviceToDevice, "that kind is not simulated");
    up ? sim::require_pinned(from, bytes) : sim::require_device(from, bytes, 1);
    down ? sim::require_pinned(to, bytes) : sim::require_device(to, bytes, 1);
    const intptr_t apart = reinterpret_cast<intptr_t>(to) - reinterpret_cast<intptr_t>(from);
    REQUIRE(static_cast<size_t>(std::abs(apart)) >= bytes, "the two ranges overlap");
    sim::counts.uploads += up;
    sim::counts.downloads += down;
    sim::enqueue(stream, [=] { memcpy(to, from, bytes); });
    return cudaSuccess;
}

/* Lists the devices of all platforms, and checks that one has the features that wisp needs. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "engine/opencl/opencl.h"

enum { MAX_DEVICES = 64 };

/* Each device has one context for the life of the process, because CLBlast caches its
 * programs by context. */
static struct {
    pthread_mutex_t lock;
    bool is_listed;
    cl_uint platforms, count;
    cl_device_id ids[MAX_DEVICES];
    cl_context contexts[MAX_DEVICES];
} all = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Queries an integer or bit-field property. Returns 0 if the device does not support the query. */
static cl_ulong number_of_device(cl_device_id id, cl_device_info what) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } answer = {.wide = 0};
    size_t bytes = 0;
    if (clGetDeviceInfo(id, what, sizeof answer, &answer, &bytes) != CL_SUCCESS)
        return 0;
    return bytes == sizeof answer.narrow ? answer.narrow : answer.wide;
}

typedef struct {
    char text[16384];
} InfoString;

static InfoString text_of_device(cl_device_id id, cl_device_info what) {
    InfoString answer = {""};
    clGetDeviceInfo(id, what, sizeof answer.text - 1, answer.text, NULL);
    return answer;
}

static bool is_gpu(cl_device_id id) {
    return number_of_device(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
}

static bool has_svm(cl_device_id id) {
    return number_of_device(id, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
}

static bool has_f64(cl_device_id id) {
    return strstr(text_of_device(id, CL_DEVICE_EXTENSIONS).text, "cl_khr_fp64");
}

/* Returns the name of a feature that this precision needs and the device lacks, or NULL. */
static const char *missing_feature(cl_device_id id) {
    if (!has_svm(id))
        return "shared virtual memory (SVM)";
    if (number_of_device(id, CL_DEVICE_ADDRESS_BITS) != 8 * sizeof(Address) || sizeof(Address) != 8)
        return "64-bit addresses";
    if (!number_of_device(id, CL_DEVICE_COMPILER_AVAILABLE))
        return "compiler";
    if (sizeof(Real) == sizeof(double) && !has_f64(id))
        return "f64; --precision=f32 needs none";
    return NULL;
}

enum { RANKS = 8 };

/* Device 0 is the default, so it is the best: a GPU, usable, and with memory of its own. */
static int rank_of(cl_device_id id) {
    const bool is_integrated = number_of_device(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    return 4 * !is_gpu(id) + 2 * (missing_feature(id) != NULL) + is_integrated;
}

static void list_devices(void) {
    cl_platform_id platforms[MAX_DEVICES];
    cl_device_id found[MAX_DEVICES];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_DEVICES, platforms, &all.platforms) != CL_SUCCESS)
        all.platforms = 0;
    for (cl_uint p = 0; p < all.platforms && p < MAX_DEVICES && count < MAX_DEVICES; p++) {
        cl_uint more = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES - count, found + count,
                           &more) == CL_SUCCESS)
            count += more < MAX_DEVICES - count ? more : MAX_DEVICES - count;
    }
    for (int rank = 0; rank < RANKS; rank++)
        for (cl_uint n = 0; n < count; n++)
            if (rank_of(found[n]) == rank)
                all.ids[all.count++] = found[n];
    all.is_listed = true;
}

/* Asking for the platforms starts every driver, and PoCL aborts the program if it cannot map its
   compiler, and a stack and a heap for each core. */
static bool drivers_have_room(WispError *error) {
    const double needed_mib = 1024 + 128 * (double)sysconf(_SC_NPROCESSORS_ONLN);
    const double room_mib = host_address_room() / (1 << 20);
    return !(room_mib < needed_mib) ||
           error_set(error, WISP_UNAVAILABLE,
                     "OpenCL's drivers need %.0f MiB of address space, and `ulimit -v` leaves %.0f",
                     needed_mib, room_mib);
}

/* PoCL also aborts if hwloc finds no memory. hwloc reads /sys, unless the environment describes the
 * machine. */
static bool drivers_see_machine(WispError *error) {
    static const char topology[] = "/sys/devices/system/cpu/cpu0/topology";
    return access(topology, F_OK) == 0 || getenv("HWLOC_SYNTHETIC") || getenv("HWLOC_XMLFILE") ||
           error_set(error, WISP_UNAVAILABLE,
                     "OpenCL's drivers need %s; mount /sys, or set HWLOC_SYNTHETIC", topology);
}

int engine_device_count(WispError *error) {
    pthread_mutex_lock(&all.lock);
    if (!all.is_listed && drivers_have_room(error) && drivers_see_machine(error))
        list_devices();
    pthread_mutex_unlock(&all.lock);
    if (all.count == 0)
        error_set(error, WISP_UNAVAILABLE, "%s",
                  all.platforms > 0 ? "no OpenCL platform has a device"
                                    : "no OpenCL platform is installed");
    return (int)all.count;
}

static ClDevice describe(cl_device_id id) {
    ClDevice d = {.id = id,
                  .is_gpu = is_gpu(id),
                  .shares_host_memory = number_of_device(id, CL_DEVICE_HOST_UNIFIED_MEMORY),
                  .rounds_division = number_of_device(id, CL_DEVICE_SINGLE_FP_CONFIG) &
                                     CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
                  .memory_bytes = (int64_t)number_of_device(id, CL_DEVICE_GLOBAL_MEM_SIZE),
                  .largest_bytes = (int64_t)number_of_device(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)};
    cl_platform_id platform = NULL;
    char platform_name[128] = "", platform_version[256] = "";
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof platform_version - 1, platform_version,
                      NULL);
    text_format(d.name, sizeof d.name, "%s, by %s", text_of_device(id, CL_DEVICE_NAME).text,
                platform_name);
    text_format(d.driver, sizeof d.driver, "%s\n%s\n%s", text_of_device(id, CL_DRIVER_VERSION).text,
                text_of_device(id, CL_DEVICE_VERSION).text, platform_version);
    return d;
}

bool cl_device_open(ClDevice *device, int index, WispError *error) {
    const int count = engine_device_count(error);
    if (index < 0 || index >= count)
        return error_set(error, WISP_UNAVAILABLE, "there is no device %d; the last is device %d",
                         index, count - 1);
    *device = describe(all.ids[index]);
    const char *lack = missing_feature(device->id);
    if (!lack && sizeof(Wide) == sizeof(double) && !has_f64(device->id))
        lack = "f64 for its sums";
    if (lack)
        return error_set(error, WISP_UNAVAILABLE, "device %d (%s) has no %s", index, device->name,
                         lack);
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&all.lock);
    if (!all.contexts[index])
        all.contexts[index] = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    device->context = all.contexts[index];
    pthread_mutex_unlock(&all.lock);
    return device->context ||
           error_set(error, WISP_UNAVAILABLE, "device %d (%s) does not start (OpenCL status %d)",
                     index, device->name, status);
}

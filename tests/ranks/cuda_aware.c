/* It reads and spoils device memory as soon as a transfer starts, and fills it only at the wait. So
 * an engine that has not waited for its own kernels gets wrong values. */
#include <stdlib.h>

#include "tests/engine/cudasim/cudasim.h"
#include "tests/ranks/checks.h"

enum { MOST_TRANSFERS = 256 };

static Communicator plain;
static struct {
    void *host, *destination;
    int64_t bytes;
} staged[MOST_TRANSFERS];
static int count;
static long total;

static void *stage(void *destination, int64_t bytes) {
    void *host = malloc((size_t)bytes);
    if (!host || count == MOST_TRANSFERS)
        abort();
    staged[count].host = memset(host, 0xff, (size_t)bytes);
    staged[count].destination = destination;
    staged[count++].bytes = bytes;
    total++;
    return host;
}

static void send_anything(Communicator *c, int to, const void *data, int64_t bytes) {
    if (cudasim_is_device_memory(data, bytes)) {
        void *host = stage(NULL, bytes);
        cudasim_copy_now(host, data, bytes);
        data = host;
    }
    plain.send(c, to, data, bytes);
}

static void receive_anything(Communicator *c, int from, void *data, int64_t bytes) {
    if (cudasim_is_device_memory(data, bytes)) {
        void *host = stage(data, bytes);
        cudasim_copy_now(data, host, bytes);
        data = host;
    }
    plain.receive(c, from, data, bytes);
}

static bool wait_and_deliver(Communicator *c) {
    const bool is_complete = plain.wait(c);
    for (; count > 0; free(staged[--count].host))
        if (staged[count - 1].destination)
            cudasim_copy_now(staged[count - 1].destination, staged[count - 1].host,
                             staged[count - 1].bytes);
    return is_complete;
}

Communicator *cuda_aware(Communicator *c) {
    plain = *c;
    c->takes_cuda_memory = true;
    c->send = send_anything;
    c->receive = receive_anything;
    c->wait = wait_and_deliver;
    return c;
}

long cuda_aware_transfers(void) {
    return total;
}

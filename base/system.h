/* Queries about the host's memory and processor. */
#ifndef WISP_BASE_SYSTEM_H
#define WISP_BASE_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

/* The bytes that this process can still allocate and use, within its cgroup and resource limits. */
int64_t host_free_bytes(void);

/* The bytes of address space left under `ulimit -v`, or NaN if there is no limit. */
double host_address_room(void);

void host_processor_name(char *name, size_t size);

#endif

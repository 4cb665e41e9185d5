/* What the host has. */
#ifndef WISP_BASE_SYSTEM_H
#define WISP_BASE_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

/* What this process can still allocate and use, within its control group and its limits. */
int64_t host_free_bytes(void);

/* What a limit such as `ulimit -v` leaves of the address space; NaN if there is none. */
double host_address_room(void);

void host_processor_name(char *name, size_t size);

#endif

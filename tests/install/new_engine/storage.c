#include <stdlib.h>
#include <string.h>

#include "engine/binding.h"

Address storage_allocate(Engine *e, int64_t bytes) {
    return (Address)malloc(bytes);
}

void storage_release(Engine *e, Address address) {
    free((void *)address);
}

void storage_zero(Engine *e, Address to, int64_t bytes) {
    memset((void *)to, 0, bytes);
}

void storage_copy(Engine *e, Address to, Address from, int64_t bytes) {
    memmove((void *)to, (void *)from, bytes);
}

void storage_upload(Engine *e, Address to, const void *from, int64_t bytes) {
    memcpy((void *)to, from, bytes);
}

void storage_download(Engine *e, void *to, Address from, int64_t bytes) {
    memcpy(to, (void *)from, bytes);
}

#include "app/api/collective.h"

#include <libdeflate.h>

#include "base/error.h"

bool all_ranks_ok(Communicator *c, bool ok, WispError *error) {
    if (!c)
        return ok;
    WispError shared = {0};
    if (!ok) {
        error_set(error, WISP_FAILED, "another rank has failed");
        shared = *error;
        error->status = WISP_OK;
    }
    c->agree(c, &shared);
    return error_pass(error, &shared);
}

bool all_ranks_alike(Communicator *c, bool ok, const char *what, const void *value, size_t bytes,
                     WispError *error) {
    if (c && ok) {
        const uint32_t own = libdeflate_crc32(0, value, bytes);
        uint32_t first = own;
        ok = c->broadcast(c, &first, sizeof first) &&
             (own == first || error_set(error, WISP_BAD_INPUT, "%s differs from rank 0's", what));
    }
    return all_ranks_ok(c, ok, error);
}

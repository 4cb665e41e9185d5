/* engine_chain as a no-op, for a device that cannot interleave its launches. */
#include "engine/engine.h"

void engine_chain(Engine *e) {
    (void)e;
}

void engine_unchain(Engine *e) {
    (void)e;
}

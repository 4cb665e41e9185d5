/* For a device, whose launches have no order within them that could be interleaved. */
#include "engine/engine.h"

void engine_chain(Engine *e) {
    (void)e;
}

void engine_unchain(Engine *e) {
    (void)e;
}

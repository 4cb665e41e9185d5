/* The way from kernels to a WispTarget: straight into a shared buffer, or to the host in parts. */
#ifndef WISP_ENGINE_DISPLAY_OUTPUT_H
#define WISP_ENGINE_DISPLAY_OUTPUT_H

#include "engine/gl.h"

typedef struct {
    Engine *e;
    WispTarget target;
    Array room; /* the floats that kernels fill from its start; if shared, all of the target's */
} Outlet;

/* The host's floats pass through `staging`. A failure does not stick, and needs no closing. */
bool outlet_open(Outlet *o, Engine *e, WispTarget target, Array staging, WispError *error);

/* Makes the room's first `count` floats the target's from `first` on. */
void outlet_send(const Outlet *o, int64_t first, int64_t count);

void outlet_close(const Outlet *o);

#endif

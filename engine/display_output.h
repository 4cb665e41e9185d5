/* Sends kernel output to a WispTarget: directly into a shared OpenGL buffer, or to the host in
 * chunks. */
#ifndef WISP_ENGINE_DISPLAY_OUTPUT_H
#define WISP_ENGINE_DISPLAY_OUTPUT_H

#include "engine/gl.h"

typedef struct {
    Engine *e;
    WispTarget target;
    /* Where kernels write floats, from index 0: the whole OpenGL buffer, or the staging array. */
    Array floats;
} DisplayOutput;

/* Maps a shared target, or selects `staging` for a host target. A failure does not fail the engine,
 * and needs no close. */
bool display_output_open(DisplayOutput *o, Engine *e, WispTarget target, Array staging,
                         WispError *error);

/* Delivers the first `count` floats written, as the target's elements from `first` on. A shared
 * target needs no copy. */
void display_output_send(const DisplayOutput *o, int64_t first, int64_t count);

void display_output_close(const DisplayOutput *o);

#endif

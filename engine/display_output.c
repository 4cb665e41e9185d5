#include "engine/display_output.h"

static Array floats_in(View view, int64_t bytes) {
    return (Array){view, bytes / (int64_t)sizeof(float), sizeof(float)};
}

bool display_output_open(DisplayOutput *o, Engine *e, WispTarget target, Array staging,
                         WispError *error) {
    *o = (DisplayOutput){e, target, floats_in(staging.view, staging.count * staging.size)};
    if (!target.shared)
        return true;
    Array mapped;
    if (!gl_buffer_map(e, target.shared, &mapped, error))
        return false;
    o->floats = floats_in(mapped.view, (int64_t)target.bytes);
    if ((size_t)mapped.count >= target.bytes)
        return true;
    display_output_close(o);
    return error_set(error, WISP_BAD_INPUT, "the OpenGL buffer has %lld bytes, and %zu are needed",
                     (long long)mapped.count, target.bytes);
}

void display_output_send(const DisplayOutput *o, int64_t first, int64_t count) {
    if (!o->target.shared)
        array_download(o->e, o->target.host + first, array_part(o->e, o->floats, 0, count));
}

void display_output_close(const DisplayOutput *o) {
    if (o->target.shared)
        gl_buffer_unmap(o->e, o->target.shared);
}

#include "io/frames/channels.h"

#include <math.h>

#include "physics/scene_scalars.h"

const char *frame_channel_source(WispChannel channel) {
    return channel == WISP_SHOW_PARTICLES ? "particles" : field_names[field_of_channel(channel)];
}

static WispField source_of(const FrameContents *contents, WispChannel channel) {
    const bool derived =
        channel == WISP_SHOW_VORTICITY && !(contents->fields >> WISP_VORTICITY & 1);
    return derived ? WISP_VELOCITY : field_of_channel(channel);
}

int frame_channels_available(const FrameContents *contents) {
    int channels = (contents->particles > 0) << WISP_SHOW_PARTICLES;
    for (WispChannel channel = 0; channel < WISP_SHOW_PARTICLES; channel++)
        channels |= (int)(contents->fields >> source_of(contents, channel) & 1) << channel;
    return channels;
}

int64_t frame_channel_count(const FrameContents *contents, WispChannel channel) {
    return channel == WISP_SHOW_PARTICLES
               ? 3 * contents->particles
               : field_count(&contents->grid,
                             channel == WISP_SHOW_VELOCITY ? WISP_VELOCITY : WISP_DENSITY);
}

static float length(double x, double y, double z) {
    return (float)sqrt(x * x + y * y + z * z);
}

/* A finite-difference stencil along one axis: central, or one-sided at the boundary. */
typedef struct {
    int64_t below, above; /* offsets from the cell, in floats */
    double scale;         /* 1/m; 0 across a single layer */
} Difference;

static Difference difference_at(int64_t i, int64_t cells, int64_t stride, double h) {
    const int below = i > 0, above = i < cells - 1;
    return (Difference){-below * stride, above * stride,
                        below || above ? 1 / ((below + above) * h) : 0};
}

static double derivative(const float *u, Difference d) {
    return ((double)u[d.above] - (double)u[d.below]) * d.scale;
}

/* ω = ∇ × u */
static void find_vorticity(const WispGrid *grid, const float *u, float *to) {
    const int64_t *n = grid->cells;
    for (int64_t row = 0; row < n[1] * n[2]; row++) {
        const Difference y = difference_at(row % n[1], n[1], 3 * n[0], grid->spacing);
        const Difference z = difference_at(row / n[1], n[2], 3 * n[0] * n[1], grid->spacing);
        for (int64_t i = 0; i < n[0]; i++, u += 3) {
            const Difference x = difference_at(i, n[0], 3, grid->spacing);
            const double about_z = derivative(u + 1, x) - derivative(u, y);
            *to++ = grid->dimensions == 2
                        ? (float)about_z
                        : length(derivative(u + 2, y) - derivative(u + 1, z),
                                 derivative(u, z) - derivative(u + 2, x), about_z);
        }
    }
}

static bool read_vectors(FrameChannels *c, int64_t record, WispChannel channel, float *to,
                         WispError *error) {
    const WispGrid *grid = &c->contents.grid;
    const WispField field = source_of(&c->contents, channel);
    const int64_t count = field_count(grid, field);
    if (!c->vectors)
        c->vectors = frame_reader_alloc(c->reader, field_names[field],
                                        count * (int64_t)sizeof(float), error);
    if (!c->vectors || !frame_reader_field(c->reader, record, field, WISP_F32, c->vectors, error))
        return false;
    const bool only_z = field == WISP_VORTICITY && grid->dimensions == 2;
    if (field != field_of_channel(channel))
        find_vorticity(grid, c->vectors, to);
    else
        for (const float *v = c->vectors; v < c->vectors + count; v += 3)
            *to++ = only_z ? v[2] : length((double)v[0], (double)v[1], (double)v[2]);
    return true;
}

/* Converts positions to cell units. It works in double, since the box may lie far from the
 * origin. */
static bool read_particles(FrameChannels *c, int64_t record, float *to, WispError *error) {
    const WispGrid *grid = &c->contents.grid;
    const int64_t count = 3 * c->contents.particles;
    if (!c->positions)
        c->positions = frame_reader_alloc(c->reader, "record of particles",
                                          count * (int64_t)sizeof(double), error);
    if (!c->positions || !frame_reader_particles(c->reader, record, c->positions, error))
        return false;
    for (int64_t k = 0; k < count; k++)
        to[k] = (float)((c->positions[k] - grid->origin[k % 3]) / grid->spacing);
    return true;
}

bool frame_channel_read(FrameChannels *c, int64_t record, WispChannel channel, float *to,
                        WispError *error) {
    if (channel == WISP_SHOW_PARTICLES)
        return read_particles(c, record, to, error);
    if (channel == WISP_SHOW_VELOCITY)
        return frame_reader_field(c->reader, record, WISP_VELOCITY, WISP_F32, to, error);
    const WispField field = field_of_channel(channel);
    if (field_components(field) == 3)
        return read_vectors(c, record, channel, to, error);
    if (!frame_reader_field(c->reader, record, field, WISP_F32, to, error))
        return false;
    const float ambient = (float)c->contents.ambient[field];
    for (int64_t n = 0; ambient != 0 && n < field_count(&c->contents.grid, field); n++)
        to[n] -= ambient;
    return true;
}

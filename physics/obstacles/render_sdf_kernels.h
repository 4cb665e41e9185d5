#include "engine/kernel.h"
#include "physics/obstacles/shapes.h"
#include "physics/staggered.h"

typedef struct {
    Grid grid;
    View distance; /* floats, with no ghosts */
    float most;
    GridShape shape;
} RenderSdfArgs;

KERNEL(render_sdf_clear, RenderSdfArgs) {
    AT_AS(float, a->distance, grid_index(&a->grid, at)) = a->most;
}

/* Adds one obstacle. */
KERNEL(render_sdf_add_shape, RenderSdfArgs) {
    const int c = grid_index(&a->grid, at);
    const float own =
        (float)shape_surface(&a->shape, position_of(&a->grid, AT_CENTERS, at)).distance;
    if (own < AT_AS(float, a->distance, c))
        AT_AS(float, a->distance, c) = own;
}

/* Ripples on a periodic pond, written as a frame file: `waves --engine=cpu && wisp view waves.h5`.
 * The one program holds every engine. */
#include <string.h>
#include <wisp.h>

#include "engine/field.h"
#include "example.h"
#include "waves_kernels.h"

enum { N = 96, FRAMES = 60, STEPS = 4 };

static const char scene_text[] = "domain: {size: [1, 1], resolution: 96}\n"
                                 "time: {fps: 30, frames: 60}\n"
                                 "output: {fields: [density]}\n"
                                 "view: {slice: {field: density, low: -0.2, high: 0.2}}\n";

static void step(Engine *e, WaveArgs *a) {
    field_wrap(e, &a->grid, a->now, 0);
    field_wrap(e, &a->grid, a->now, 1);
    LAUNCH(e, leapfrog, grid_cells(&a->grid), a);
    const View next = a->other;
    a->other = a->now;
    a->now = next;
}

int main(void) {
    Engine *e = example_start();
    Pool pool = {0};
    WispError error = {0};
    WispScene *scene = wisp_scene_parse(scene_text, strlen(scene_text), "waves", NULL, 0, &error);
    WispWriter *file = wisp_writer_open(scene, REAL_PRECISION, "waves.h5", false, &error);

    static Real frame[N][N];
    const Grid grid = field_grid((const int64_t[]){N, N, 1}, 2);
    const Array picture = pool_zeros(e, &pool, (int64_t)N * N);
    WaveArgs a = {grid, field_zeros(e, &pool, &grid), field_zeros(e, &pool, &grid), picture.view,
                  (Real)0.5};
    LAUNCH(e, drop, grid_cells(&grid), &a);
    for (int n = 0; n <= FRAMES && error.status == WISP_OK; n++) {
        LAUNCH(e, pack, grid_cells(&grid), &a);
        array_download(e, frame, picture);
        if (error_pass(&error, engine_error(e)))
            wisp_writer_append(file, frame, sizeof frame, &error);
        for (int k = 0; k < STEPS; k++)
            step(e, &a);
    }
    wisp_writer_close(file, &error);
    wisp_scene_free(scene);
    if (error.status != WISP_OK)
        engine_fail(e, error.status, "waves", "%s", error.message);
    return example_finish(e, &pool);
}

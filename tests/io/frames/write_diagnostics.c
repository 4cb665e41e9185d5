/* write_diagnostics SCENE FILE: writes three frames of diagnostics in which no two values are
 * alike, for a scene of two obstacles and two probes. */
#include <string.h>

#include "io/frames/diagnostics.h"
#include "io/frames/writer.h"
#include "io/scene/load.h"

static void put_frame(FrameWriter *w, const Scene *scene, double f, WispError *error) {
    const double forces[2][3] = {{f + 10, f + 20, f + 30}, {f + 40, f + 50, f + 60}};
    const WispProbe probes[2] = {{0},
                                 {.density = f + 70,
                                  .temperature = f + 80,
                                  .pressure = f + 90,
                                  .velocity = {f + 100, f + 110, f + 120},
                                  .vorticity = {f + 130, f + 140, f + 150}}};
    const WispDiagnostics d = {.heat_flux = {{f + 160, f + 170}, {f + 180, f + 190}},
                               .forces = forces,
                               .probes = probes,
                               .obstacle_count = 2,
                               .probe_count = 2};
    double row[64];
    diagnostics_flatten(scene, &d, f + 200, NULL, row);
    frames_write_diagnostics(w, row, 1, error);
}

int main(int argc, char **argv) {
    Scene scene = {0};
    Document document = {0};
    WispError error = {0};
    const FramesHeader header = {.scene = &scene, .version = "", .engine = "", .yaml = ""};
    FrameWriter *w = NULL;
    if (argc == 3 && document_parse(&document, argv[1], strlen(argv[1]), "scene", &error) &&
        scene_load(&scene, &document, &(Warnings){0}, &error))
        w = frames_create(argv[2], false, &header, &error);
    for (int frame = 0; w && frame < 3; frame++)
        put_frame(w, &scene, frame, &error);
    const bool whole = w && frames_publish(w, &error) && frames_close(w, &error);
    document_free(&document);
    scene_free(&scene);
    return !whole;
}

/* write_records FILE RECORDS ENTRIES BATCH: a frame file whose index nodes have so few entries that
 * its trees grow as tall as those of a very long run. Value n of record r is 100 r + n, the
 * record's time is r, and each of the 64 frames before it has its own number as every diagnostic. A
 * commit follows every BATCH records. */
#include <stdlib.h>

#include "io/frames/diagnostics.h"
#include "io/frames/writer.h"

enum { CELLS = 6, FRAMES = 64, MOST_WIDTH = 16 };

static bool put_record(FrameWriter *w, int width, int record, int batch, WispError *error) {
    double rows[FRAMES * MOST_WIDTH];
    float values[CELLS];
    for (int frame = 0; frame < FRAMES; frame++)
        for (int n = 0; n < width; n++)
            rows[frame * width + n] = record * FRAMES + frame;
    for (int n = 0; n < CELLS; n++)
        values[n] = (float)(100 * record + n);
    return frames_write_diagnostics(w, rows, FRAMES, error) &&
           frames_write_record(w, values, record, error) &&
           (record % batch != 0 || frames_commit(w, error));
}

int main(int count, char **words) {
    if (count != 5)
        return WISP_BAD_INPUT;
    const Scene scene = {.grid = {.dimensions = 3, .cells = {3, 2, 1}, .spacing = 1},
                         .time.fps = 1,
                         .output = {.fields = 1 << WISP_DENSITY, .every = 1}};
    const FramesHeader header = {.scene = &scene,
                                 .level = 1,
                                 .node_entries = (int)strtol(words[3], NULL, 10),
                                 .version = "",
                                 .engine = "",
                                 .yaml = ""};
    WispError error = {0};
    FrameWriter *w = frames_create(words[1], false, &header, &error);
    bool ok = w && frames_publish(w, &error);
    for (int record = 0; ok && record < strtol(words[2], NULL, 10); record++)
        ok = put_record(w, diagnostics_width(&scene), record, (int)strtol(words[4], NULL, 10),
                        &error);
    if (ok)
        frames_commit(w, &error);
    frames_close(w, &error);
    return (int)error.status;
}

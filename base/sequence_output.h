/* A series of numbered files as a run's output. If it replaces existing files, its own are staged
 * under other names until the run has ended well, so a run that fails leaves the old series. */
#ifndef WISP_BASE_SEQUENCE_OUTPUT_H
#define WISP_BASE_SEQUENCE_OUTPUT_H

#include "base/file_sequence.h"

typedef struct {
    Numbered names;
    Numbers planned;
    bool is_staged;
} SeriesOutput;

/* Refuses now whatever would be refused later, and leaves nothing. `inputs` ends with NULL. */
bool series_check(const SeriesOutput *sequence, bool overwrite, const char *const *inputs,
                  WispError *error);

/* Starts a new run's series, which is staged if it is to overwrite any planned file. */
void series_start(SeriesOutput *sequence, bool overwrite);

/* Where to write a number's file. */
SequencePath series_path(const SeriesOutput *sequence, int64_t number);

/* Puts any staged files in their places. Old files of the plan past `last_written` are removed, so
 * that the series does not mix two runs. */
bool series_publish(const SeriesOutput *sequence, int64_t last_written, WispError *error);

/* Removes any staged files. */
void series_discard(const SeriesOutput *sequence);

#endif

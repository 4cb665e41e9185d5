/* A run's output as a sequence of numbered files. If it would replace existing files, the new ones
 * are staged under other names until the run succeeds, so a failed run leaves the old sequence
 * intact. */
#ifndef WISP_BASE_SEQUENCE_OUTPUT_H
#define WISP_BASE_SEQUENCE_OUTPUT_H

#include "base/file_sequence.h"

typedef struct {
    FileSequence names;
    NumberRange planned;
    bool is_staged;
} SequenceOutput;

/* Checks in advance that the planned files can be written, and leaves no file behind. `inputs` ends
 * with NULL. */
bool sequence_output_check(const SequenceOutput *sequence, bool overwrite,
                           const char *const *inputs, WispError *error);

/* Starts the output of a new run. It is staged if it would overwrite any planned file. */
void sequence_output_start(SequenceOutput *sequence, bool overwrite);

/* The path at which to write file `number`. */
SequencePath sequence_output_path(const SequenceOutput *sequence, int64_t number);

/* Renames any staged files to their final names. Old files with planned numbers above
 * `last_written` are removed, so that the sequence does not mix two runs. */
bool sequence_output_publish(const SequenceOutput *sequence, int64_t last_written,
                             WispError *error);

/* Removes any staged files. */
void sequence_output_discard(const SequenceOutput *sequence);

#endif

/* The names of a series of files, such as f_%04d.png. */
#ifndef WISP_BASE_FILE_SEQUENCE_H
#define WISP_BASE_FILE_SEQUENCE_H

#include <limits.h>

#include "base/error.h"

typedef struct {
    bool has_place;
    char before[PATH_MAX], after[PATH_MAX]; /* the number's place, with each %% made one % */
    int digits;                             /* the fewest, padded with zeros */
} Numbered;

/* The place is %d or %0Nd, after the last slash, and any other % stands for itself. A name with no
 * place is no failure, but one with two is. */
bool numbered_parse(const char *name, Numbered *sequence, WispError *error);

typedef struct {
    char text[2 * PATH_MAX + 32];
} SequencePath;

SequencePath file_sequence_path(const Numbered *sequence, int64_t number);

/* first, first + every, … and last. */
typedef struct {
    int64_t first, last, every;
} Numbers;

/* Visits those of the files that exist, in any order, until a visit fails. */
typedef bool SequenceVisitor(const char *path, int64_t number, const void *data, WispError *error);
bool numbered_visit(const Numbered *sequence, Numbers numbers, SequenceVisitor *visit,
                    const void *data, WispError *error);

#endif

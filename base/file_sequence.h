/* File names with a number in them, such as f_%04d.png. */
#ifndef WISP_BASE_FILE_SEQUENCE_H
#define WISP_BASE_FILE_SEQUENCE_H

#include <limits.h>

#include "base/error.h"

typedef struct {
    bool has_placeholder;
    char before[PATH_MAX], after[PATH_MAX]; /* the text around the number, with %% unescaped */
    int digits;                             /* the minimum width, padded with zeros */
} FileSequence;

/* Parses a name whose placeholder is %d or %0Nd, after the last slash. Any other % is literal. A
 * name may have no placeholder, but two are an error. */
bool file_sequence_parse(const char *name, FileSequence *sequence, WispError *error);

typedef struct {
    char text[2 * PATH_MAX + 32];
} SequencePath;

SequencePath file_sequence_path(const FileSequence *sequence, int64_t number);

/* The numbers first, first + every, …, and always last. */
typedef struct {
    int64_t first, last, every;
} NumberRange;

/* Calls `visit` for each file of the range that exists, in any order, until a call fails. */
typedef bool SequenceVisitor(const char *path, int64_t number, const void *data, WispError *error);
bool file_sequence_for_each(const FileSequence *sequence, NumberRange numbers,
                            SequenceVisitor *visit, const void *data, WispError *error);

#endif

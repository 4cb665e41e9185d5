/* Named arrays of plain numbers, on their way between a simulation and its checkpoint. */
#ifndef WISP_BASE_ARCHIVE_H
#define WISP_BASE_ARCHIVE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ARCHIVE_REAL, /* in the simulation's precision */
    ARCHIVE_DOUBLE,
    ARCHIVE_COUNT /* int64_t, never negative */
} ArchiveType;

enum { ARCHIVE_MOST_AXES = 4 };

/* A box within an item. The last axis runs fastest. */
typedef struct {
    const char *name; /* a path, such as "flow/velocity/x" */
    ArchiveType type;
    int rank;
    int64_t shape[ARCHIVE_MOST_AXES]; /* of the whole item */
    int64_t start[ARCHIVE_MOST_AXES], count[ARCHIVE_MOST_AXES];
} ArchivePiece;

/* The pieces of an item come one after another, and the first is at its start and the largest. */
typedef struct {
    void *self;
    bool restores; /* whether `move` fills the values, or stores them */

    /* The archive keeps the cause of a failure, and fails from then on. */
    bool (*move)(void *self, const ArchivePiece *piece, void *values);
    bool (*holds)(void *self, const char *name); /* asked only if it restores */
} Archive;

#endif

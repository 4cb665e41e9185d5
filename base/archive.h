/* The interface through which a simulation saves or restores its state as named numeric arrays. */
#ifndef WISP_BASE_ARCHIVE_H
#define WISP_BASE_ARCHIVE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ARCHIVE_REAL, /* in the simulation's precision */
    ARCHIVE_DOUBLE,
    ARCHIVE_COUNT /* int64_t, never negative */
} ArchiveType;

enum { ARCHIVE_MAX_RANK = 4 };

/* A hyperslab of a named array. The last axis varies fastest. */
typedef struct {
    const char *name; /* a path, such as "flow/velocity/x" */
    ArchiveType type;
    int rank;
    int64_t shape[ARCHIVE_MAX_RANK]; /* of the whole array */
    int64_t start[ARCHIVE_MAX_RANK], count[ARCHIVE_MAX_RANK];
} ArchivePiece;

/* The pieces of one array are passed consecutively. The first starts at index 0, and no later piece
 * is larger. */
typedef struct {
    void *self;
    bool restores; /* true if `move` loads the values, false if it stores them */

    /* Loads or stores one piece. After a failure the archive keeps the cause, and every later call
     * fails too. */
    bool (*move)(void *self, const ArchivePiece *piece, void *values);
    /* whether the array exists; only called when restoring */
    bool (*contains)(void *self, const char *name);
} Archive;

#endif

/* The bytes of a growing HDF5 file, changed in an order that is safe to stop at any point.
 *
 * New space is written at once, since nothing points to it. Changes to older bytes wait for a
 * commit, which makes them by falling rank. A reader can use every state on the way. A writer needs
 * a finished one, so the changes first go to a journal past the end, which its opening replays. */
#ifndef WISP_IO_ORDERED_FILE_H
#define WISP_IO_ORDERED_FILE_H

#include <stdbool.h>
#include <stdint.h>

/* A kill cannot tear a write within a page, and changes to one that follow each other are one
 * write. */
enum { ORDERED_RANKS = 16, ORDERED_PAGE = 4096 };

typedef struct {
    int descriptor;
    int cause;         /* the errno of the first failure, after which nothing is written */
    int64_t used;      /* the end of all that is allocated */
    int64_t committed; /* the same at the last commit */
    int64_t promised;  /* the end that the superblock states */
    int64_t length;
    bool shrinks; /* whether this commit lowers extents, which must then go first */
    char *changes;
    int64_t change_bytes, change_room;
} OrderedFile;

/* Finishes any commit that a kill or a failure cut short. The descriptor stays the caller's. */
OrderedFile ordered_open(int descriptor);

void ordered_read(OrderedFile *f, int64_t at, int64_t bytes, void *to);
void ordered_write(OrderedFile *f, int64_t at, int64_t bytes, const void *from, int rank);
void ordered_commit(OrderedFile *f);

/* Cuts the file to what was committed. */
void ordered_close(OrderedFile *f);

#endif

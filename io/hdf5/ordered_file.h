/* The bytes of a growing HDF5 file, changed so that a kill or a power cut is safe at any point.
 *
 * New space is written at once, since nothing points to it. Changes to older bytes wait for a
 * commit, which makes them by falling rank, with a sync between the ranks. Changes of one rank must
 * be safe in any order. A reader can use every state on the way. A writer needs a finished one, so
 * the changes first go to a journal past the end, which its opening replays. */
#ifndef WISP_IO_HDF5_ORDERED_FILE_H
#define WISP_IO_HDF5_ORDERED_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A write within a page is taken to be atomic. Changes to one page that follow each other are one
 * write. */
enum { ORDERED_RANKS = 32, ORDERED_PAGE = 4096 };

typedef struct {
    int descriptor;
    int error_number;       /* the errno of the first failure, after which nothing is written */
    pid_t owner;            /* a forked child writes nothing */
    int64_t used;           /* the end of all that is allocated */
    int64_t committed;      /* the same at the last commit */
    int64_t superblock_end; /* the end that the superblock states */
    int64_t length;
    bool is_unsynced;
    bool shrinks; /* whether this commit lowers extents, which must then go first */
    char *changes;
    int64_t change_bytes, change_capacity;
} OrderedFile;

/* Finishes any commit that was cut short. The descriptor stays the caller's. */
OrderedFile ordered_open(int descriptor);

void ordered_read(OrderedFile *f, int64_t at, int64_t bytes, void *to);
void ordered_write(OrderedFile *f, int64_t at, int64_t bytes, const void *from, int rank);

/* At once, for bytes that a reader may find either as they were or as they become. */
void ordered_write_now(OrderedFile *f, int64_t at, int64_t bytes, const void *from);

/* When it returns, all that was written is on the disk. */
void ordered_commit(OrderedFile *f);

/* Cuts the file to what was committed. */
void ordered_close(OrderedFile *f);

#endif

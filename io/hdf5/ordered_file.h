/* Orders the writes to a growing HDF5 file, so that a kill or a power cut is safe at any point. New
 * space is written at once, since nothing points to it yet. Changes to existing bytes wait for a
 * commit, which applies them from the highest rank down, with an fsync after each rank. Changes of
 * the same rank must be safe in any order. A reader can use every intermediate state, but a writer
 * needs a complete commit. So the changes first go to a redo journal past the end of the file,
 * which ordered_open replays. */
#ifndef WISP_IO_HDF5_ORDERED_FILE_H
#define WISP_IO_HDF5_ORDERED_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A write within one page is assumed to be atomic. Consecutive changes to a page are merged into
 * one write. */
enum { ORDERED_RANKS = 32, ORDERED_PAGE = 4096 };

typedef struct {
    int descriptor;
    int error_number;       /* the errno of the first failure, after which nothing is written */
    pid_t owner;            /* a forked child writes nothing */
    int64_t used;           /* the end of all that is allocated */
    int64_t committed;      /* `used` at the last commit */
    int64_t superblock_end; /* the end-of-file address in the superblock */
    int64_t length;
    bool is_unsynced;
    bool shrinks; /* this commit shrinks datasets, so their extents must change first */
    char *changes;
    int64_t change_bytes, change_capacity;
} OrderedFile;

/* Replays the journal of an interrupted commit, if any. The caller still owns the descriptor. */
OrderedFile ordered_open(int descriptor);

void ordered_read(OrderedFile *f, int64_t at, int64_t bytes, void *to);
void ordered_write(OrderedFile *f, int64_t at, int64_t bytes, const void *from, int rank);

/* Writes without waiting for a commit. Use it only where both the old and the new bytes are safe to
 * read. */
void ordered_write_now(OrderedFile *f, int64_t at, int64_t bytes, const void *from);

/* Applies the pending changes. When it returns, everything written is on disk. */
void ordered_commit(OrderedFile *f);

/* Truncates the file to what was committed. */
void ordered_close(OrderedFile *f);

#endif

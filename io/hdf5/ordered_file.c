#include "io/hdf5/ordered_file.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MIN_HEADROOM = 1 << 18 };

/* The header of a pending change. The new bytes follow it. */
typedef struct {
    int64_t at, bytes, rank;
} Change;

/* The last bytes of a journal, and therefore of the file. */
typedef struct {
    int64_t bytes, checksum;
    char mark[8];
} JournalTrailer;

static const char JOURNAL_MAGIC[8] = "wispredo";

static int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static void fail(OrderedFile *f, int error_number) {
    f->error_number = f->error_number ? f->error_number : error_number;
}

static void write_at(OrderedFile *f, int64_t at, int64_t bytes, const void *from) {
    if (getpid() != f->owner) /* HDF5 may flush its files as a forked child exits */
        fail(f, EPERM);
    f->is_unsynced = true;
    for (int64_t done = 0; done < bytes && !f->error_number;) {
        const ssize_t more =
            pwrite(f->descriptor, (const char *)from + done, (size_t)(bytes - done), at + done);
        if (more > 0)
            done += more;
        else if (more == 0 || errno != EINTR)
            fail(f, more ? errno : ENOSPC);
    }
}

/* Bytes past the end of the file read as zeros. */
static void read_at(OrderedFile *f, int64_t at, int64_t bytes, void *to) {
    memset(to, 0, (size_t)bytes);
    for (int64_t done = 0, more = 1; done < bytes && more != 0; done += max64(more, 0)) {
        more = pread(f->descriptor, (char *)to + done, (size_t)(bytes - done), at + done);
        if (more < 0 && errno != EINTR) {
            fail(f, errno);
            return;
        }
    }
}

static bool set_length(OrderedFile *f, int64_t length) {
    const bool set = !f->error_number && ftruncate(f->descriptor, length) == 0;
    f->length = set ? length : f->length;
    f->is_unsynced |= set;
    return set;
}

/* Syncs, so that no later write can reach the disk before the earlier ones. */
static void barrier(OrderedFile *f) {
    if (f->is_unsynced && !f->error_number && fsync(f->descriptor) != 0)
        fail(f, errno);
    f->is_unsynced = false;
}

static void append_pending(OrderedFile *f, const void *from, int64_t bytes) {
    if (f->change_bytes + bytes > f->change_capacity) {
        const int64_t room = 2 * (f->change_bytes + bytes);
        char *grown = realloc(f->changes, (size_t)room);
        if (!grown)
            fail(f, ENOMEM);
        f->changes = grown ? grown : f->changes;
        f->change_capacity = grown ? room : f->change_capacity;
    }
    if (f->error_number)
        return;
    memcpy(f->changes + f->change_bytes, from, (size_t)bytes);
    f->change_bytes += bytes;
}

/* Returns the bytes of the change at offset `place`, and advances that. Returns NULL at the end. */
static const char *next_change(const OrderedFile *f, int64_t *place, Change *c) {
    const int64_t start = *place + (int64_t)sizeof *c;
    if (start > f->change_bytes)
        return NULL;
    memcpy(c, f->changes + *place, sizeof *c);
    if (c->at < 0 || c->bytes < 0 || c->bytes > f->change_bytes - start)
        return NULL;
    *place = start + c->bytes;
    return f->changes + start;
}

/* Collects the changes to one page, to be written together. */
typedef struct {
    int64_t start, first, end; /* the page, and the part that has changed */
    char bytes[ORDERED_PAGE];
} Page;

static void flush_page(OrderedFile *f, Page *page) {
    if (page->first < page->end)
        write_at(f, page->first, page->end - page->first,
                 page->bytes + (page->first - page->start));
    page->start = -1;
    page->first = page->end = 0;
}

static void apply_change(OrderedFile *f, Page *page, Change c, const char *bytes) {
    const int64_t start = c.at - c.at % ORDERED_PAGE;
    const bool fits = c.at + c.bytes <= start + ORDERED_PAGE;
    if (!fits || start != page->start)
        flush_page(f, page);
    if (!fits) {
        write_at(f, c.at, c.bytes, bytes);
        return;
    }
    if (start != page->start) {
        read_at(f, start, ORDERED_PAGE, page->bytes);
        page->start = start;
        page->first = c.at;
    }
    memcpy(page->bytes + (c.at - start), bytes, (size_t)c.bytes);
    page->first = min64(page->first, c.at);
    page->end = max64(page->end, c.at + c.bytes);
}

static void apply_changes(OrderedFile *f) {
    Change c;
    Page page = {.start = -1};
    for (int rank = ORDERED_RANKS - 1; rank >= 0; rank--) {
        int64_t place = 0;
        for (const char *bytes; (bytes = next_change(f, &place, &c));)
            if (c.rank == rank)
                apply_change(f, &page, c, bytes);
        flush_page(f, &page);
        barrier(f);
    }
    f->change_bytes = 0;
}

static int64_t checksum_of(const OrderedFile *f) {
    return libdeflate_crc32(0, f->changes, (size_t)f->change_bytes);
}

static void replay_journal(OrderedFile *f) {
    JournalTrailer trailer;
    const int64_t end = f->length - (int64_t)sizeof trailer;
    read_at(f, max64(end, 0), sizeof trailer, &trailer);
    if (memcmp(trailer.mark, JOURNAL_MAGIC, sizeof JOURNAL_MAGIC) != 0 || trailer.bytes <= 0 ||
        trailer.bytes > end)
        return;
    if (!(f->changes = malloc((size_t)trailer.bytes))) {
        fail(f, ENOMEM);
        return;
    }
    f->change_bytes = f->change_capacity = trailer.bytes;
    read_at(f, end - trailer.bytes, trailer.bytes, f->changes);
    if (checksum_of(f) == trailer.checksum) {
        apply_changes(f);
        if (!set_length(f, end - trailer.bytes))
            fail(f, errno);
    }
    f->change_bytes = 0;
}

OrderedFile ordered_open(int descriptor) {
    struct stat status = {0};
    OrderedFile f = {descriptor, fstat(descriptor, &status) == 0 ? 0 : errno, .owner = getpid()};
    f.length = status.st_size;
    f.is_unsynced = f.length > 0; /* a killed writer's last writes may not be on the disk yet */
    barrier(&f);
    replay_journal(&f);
    return f;
}

void ordered_read(OrderedFile *f, int64_t at, int64_t bytes, void *to) {
    read_at(f, at, bytes, to);
    Change c;
    int64_t place = 0;
    for (const char *from; (from = next_change(f, &place, &c));) {
        const int64_t first = max64(at, c.at), end = min64(at + bytes, c.at + c.bytes);
        if (first < end)
            memcpy((char *)to + (first - at), from + (first - c.at), (size_t)(end - first));
    }
}

void ordered_write_now(OrderedFile *f, int64_t at, int64_t bytes, const void *from) {
    write_at(f, at, bytes, from);
    f->length = max64(f->length, at + bytes);
}

void ordered_write(OrderedFile *f, int64_t at, int64_t bytes, const void *from, int rank) {
    if (at >= f->committed) {
        ordered_write_now(f, at, bytes, from);
    } else if (at > 0) { /* the superblock is left to set_superblock_end */
        append_pending(f, &(Change){at, bytes, rank}, sizeof(Change));
        append_pending(f, from, bytes);
    }
}

/* A superblock of version 0 or 1 has no checksum, and stores the end address as 8 little-endian
 * bytes. */
static void set_superblock_end(OrderedFile *f, int64_t end) {
    unsigned char version, digits[8];
    read_at(f, 8, 1, &version);
    if (version > 1)
        fail(f, ENOTSUP);
    for (int n = 0; n < 8; n++)
        digits[n] = (unsigned char)(end >> 8 * n);
    write_at(f, 40 + 4 * version, sizeof digits, digits);
    f->superblock_end = end;
}

/* On opening the file, a reader notes its length and then the superblock's end address, and refuses
 * to read past them. So both are kept some records ahead of the data, as a sparse tail, if the file
 * system allows it. */
static void reserve_headroom(OrderedFile *f) {
    const int64_t headroom = max64(MIN_HEADROOM, 2 * (f->used - f->committed));
    if (f->superblock_end >= f->used + headroom)
        return;
    if (!set_length(f, max64(f->length, f->used + 4 * headroom)) &&
        !set_length(f, max64(f->length, f->used)))
        fail(f, errno);
    barrier(f);
    set_superblock_end(f, min64(f->length, f->used + 2 * headroom));
}

static bool has_several_changes(const OrderedFile *f) {
    int64_t place = 0;
    return next_change(f, &place, &(Change){0}) && place < f->change_bytes;
}

void ordered_commit(OrderedFile *f) {
    if (f->used > f->committed)
        reserve_headroom(f);
    barrier(f);
    const bool journals = has_several_changes(f);
    if (journals) {
        JournalTrailer trailer = {f->change_bytes, checksum_of(f), ""};
        memcpy(trailer.mark, JOURNAL_MAGIC, sizeof JOURNAL_MAGIC);
        append_pending(f, &trailer, sizeof trailer);
        write_at(f, f->length, f->change_bytes, f->changes);
        f->change_bytes = trailer.bytes;
        barrier(f);
    }
    if (f->error_number)
        return;
    apply_changes(f);
    if (journals && !set_length(f, f->length))
        fail(f, errno);
    barrier(f);
    f->committed = f->error_number ? f->committed : f->used;
}

/* After a failure the file is left as it is, as if the process had been killed. */
void ordered_close(OrderedFile *f) {
    if (f->superblock_end > f->committed) {
        set_superblock_end(f, f->committed);
        barrier(f);
        if (!set_length(f, f->committed))
            fail(f, errno);
    }
    free(f->changes);
    f->changes = NULL;
}

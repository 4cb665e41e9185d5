#include "io/hdf5/driver.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#if H5_VERSION_GE(1, 13, 0)
#include <H5FDdevelop.h>
#endif

/* No callback reports a failure to HDF5, which could then not close the file. The OrderedFile
 * records the error instead. */

enum { PAGE = ORDERED_PAGE, WORD = 8 };

/* The order of the changes in a commit, from the highest rank down. */
enum {
    RANK_LOWERED_EXTENTS = ORDERED_RANKS - 1,
    RANK_UNCOUNTED = ORDERED_RANKS - 2, /* bytes that no reader looks at yet, or any longer */
    RANK_INDEX = 1,                     /* and two ranks for each level of a B-tree */
    RANK_EXTENTS = 0,
    MAX_TREE_HEIGHT = (RANK_UNCOUNTED - RANK_INDEX) / 2 - 1
};

typedef struct {
    H5FD_t base;
    OrderedFile *file;
} Handle;

static OrderedFile *file_of(const H5FD_t *handle) {
    return ((const Handle *)handle)->file;
}

static H5FD_t *open_handle(const char *name, unsigned flags, hid_t access, haddr_t most) {
    (void)name, (void)flags, (void)most;
    Handle *handle = calloc(1, sizeof *handle);
    if (handle)
        handle->file = *(OrderedFile *const *)H5Pget_driver_info(access);
    return (H5FD_t *)handle;
}

static herr_t close_handle(H5FD_t *handle) {
    free(handle);
    return 0;
}

/* Allocates so that metadata and string references either fit within a page or start at one. */
static haddr_t allocate(H5FD_t *handle, H5FD_mem_t type, hid_t transfer, hsize_t size) {
    (void)transfer;
    OrderedFile *f = file_of(handle);
    haddr_t at = ((haddr_t)f->used + WORD - 1) / WORD * WORD;
    if ((type != H5FD_MEM_DRAW || size <= TEXT_REFERENCE_BYTES) && at % PAGE + size > PAGE)
        at = (at + PAGE - 1) / PAGE * PAGE;
    f->used = (int64_t)(at + size);
    return at;
}

/* Space is never freed, so the end of the file never moves back. */
static herr_t release(H5FD_t *handle, H5FD_mem_t type, hid_t transfer, haddr_t at, hsize_t size) {
    (void)handle, (void)type, (void)transfer, (void)at, (void)size;
    return 0;
}

static haddr_t get_eoa(const H5FD_t *handle, H5FD_mem_t type) {
    (void)type;
    return (haddr_t)file_of(handle)->used;
}

static herr_t set_eoa(H5FD_t *handle, H5FD_mem_t type, haddr_t end) {
    (void)type;
    file_of(handle)->used = (int64_t)end;
    return 0;
}

static haddr_t get_eof(const H5FD_t *handle, H5FD_mem_t type) {
    (void)type;
    return (haddr_t)file_of(handle)->length;
}

static herr_t read_bytes(H5FD_t *handle, H5FD_mem_t type, hid_t transfer, haddr_t at, size_t size,
                         void *to) {
    (void)type, (void)transfer;
    ordered_read(file_of(handle), (int64_t)at, (int64_t)size, to);
    return 0;
}

/* Writes the shortest run of words in [first, end) that covers every difference. */
static void write_difference(OrderedFile *f, int64_t at, const char *old, const char *now,
                             int64_t first, int64_t end, int rank) {
    while (first < end && memcmp(old + first, now + first, WORD) == 0)
        first += WORD;
    while (first < end && memcmp(old + end - WORD, now + end - WORD, WORD) == 0)
        end -= WORD;
    if (first < end)
        ordered_write(f, at + first, end - first, now + first, rank);
}

/* Updates a B-tree node. A kill may tear a write at a page boundary, so the order is: the new
 * entries, which are not counted yet; the page that holds the count; and then any changes to older
 * keys. */
static void change_node(OrderedFile *f, int64_t at, const char *now, int64_t size, int height) {
    char *old = malloc((size_t)size);
    if (!old) {
        f->error_number = ENOMEM;
        return;
    }
    ordered_read(f, at, size, old);
    const int64_t head = size < PAGE ? size : PAGE;
    int64_t unused = size;
    while (unused > head && memcmp(old + unused - WORD, (char[WORD]){0}, WORD) == 0)
        unused -= WORD;
    write_difference(f, at, old, now, unused, size, RANK_UNCOUNTED);
    write_difference(f, at, old, now, 0, head, RANK_INDEX + 2 * height + 1);
    write_difference(f, at, old, now, head, unused, RANK_INDEX + 2 * height);
    free(old);
}

/* Ranks a write by what it holds. A B-tree node starts with "TREE", its type and its level. Every
 * block of an extensible array starts with "EA", although HDF5 labels some as object headers. */
static herr_t write_bytes(H5FD_t *handle, H5FD_mem_t type, hid_t transfer, haddr_t at, size_t size,
                          const void *from) {
    (void)transfer;
    OrderedFile *f = file_of(handle);
    const unsigned char *bytes = from;
    const bool is_node = type == H5FD_MEM_BTREE && size >= WORD && size % WORD == 0 &&
                         memcmp(bytes, "TREE", 4) == 0 && bytes[5] <= MAX_TREE_HEIGHT;
    const bool is_header = type == H5FD_MEM_OHDR && memcmp(bytes, "EA", 2) != 0;
    if (type == H5FD_MEM_DRAW && !f->shrinks)
        ordered_write_now(f, (int64_t)at, (int64_t)size, from);
    else if (is_node && (int64_t)at < f->committed)
        change_node(f, (int64_t)at, from, (int64_t)size, bytes[5]);
    else if (is_header)
        ordered_write(f, (int64_t)at, (int64_t)size, from,
                      f->shrinks ? RANK_LOWERED_EXTENTS : RANK_EXTENTS);
    else
        ordered_write(f, (int64_t)at, (int64_t)size, from,
                      type == H5FD_MEM_DRAW ? RANK_UNCOUNTED : RANK_INDEX);
    return 0;
}

static const H5FD_class_t driver_class = {
#if H5_VERSION_GE(1, 13, 2)
    .version = H5FD_CLASS_VERSION,
    .value = 499, /* in the range for unregistered drivers */
#endif
    .name = "wisp_ordered",
    .maxaddr = INT64_MAX,
    .fc_degree = H5F_CLOSE_WEAK,
    .fapl_size = sizeof(OrderedFile *),
    .open = open_handle,
    .close = close_handle,
    .alloc = allocate,
    .free = release,
    .get_eoa = get_eoa,
    .set_eoa = set_eoa,
    .get_eof = get_eof,
    .read = read_bytes,
    .write = write_bytes,
    .fl_map = H5FD_FLMAP_DICHOTOMY};

herr_t h5_driver_use(hid_t access, OrderedFile *file) {
    static hid_t driver; /* h5_enter guards it */
    if (driver <= 0)
        driver = H5FDregister(&driver_class);
    return H5Pset_driver(access, driver, (const void *)&file);
}

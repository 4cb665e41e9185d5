#include "render/export/flipbook.h"

#include <string.h>

enum { LONGEST_SIDE = 16384 }; /* of a texture, in game engines */

bool flipbook_open(Flipbook *book, WispError *error) {
    const long long width = (long long)book->columns * book->width,
                    height = (long long)book->rows * book->height;
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        return error_set(error, WISP_BAD_INPUT,
                         "this sheet would be %lld×%lld pixels, and the most is %d a side; --size "
                         "is that of one picture in it",
                         width, height, LONGEST_SIDE);
    book->sheet = error_calloc(error, width * height, (int64_t)pixel_bytes(book->format));
    return book->sheet != NULL;
}

bool flipbook_add(Flipbook *book, const void *picture) {
    const size_t line = (size_t)book->width * pixel_bytes(book->format),
                 columns = (size_t)book->columns;
    const size_t top = (size_t)(book->count / book->columns) * (size_t)book->height,
                 column = (size_t)book->count % columns;
    for (size_t y = 0; y < (size_t)book->height; y++)
        memcpy(book->sheet + ((top + y) * columns + column) * line,
               (const char *)picture + y * line, line);
    return ++book->count == book->columns * book->rows;
}

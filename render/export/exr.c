#include "render/export/exr.h"

#include <errno.h>
#include <openexr.h>

#include "base/atomic_file.h"
#include "base/text.h"

typedef struct {
    int width, height;
    const LinearPixel *pixels;
} Picture;

/* In the order of their names, which is the file's. */
static const struct {
    const char *name;
    size_t offset;
    exr_pixel_type_t type;
} channels[] = {{"A", offsetof(LinearPixel, alpha), EXR_PIXEL_HALF},
                {"B", offsetof(LinearPixel, color[2]), EXR_PIXEL_HALF},
                {"G", offsetof(LinearPixel, color[1]), EXR_PIXEL_HALF},
                {"R", offsetof(LinearPixel, color[0]), EXR_PIXEL_HALF},
                {"Z", offsetof(LinearPixel, depth), EXR_PIXEL_FLOAT},
                {"emission.B", offsetof(LinearPixel, emission[2]), EXR_PIXEL_HALF},
                {"emission.G", offsetof(LinearPixel, emission[1]), EXR_PIXEL_HALF},
                {"emission.R", offsetof(LinearPixel, emission[0]), EXR_PIXEL_HALF}};

static int64_t write_at(exr_const_context_t context, void *out, const void *bytes, uint64_t count,
                        uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    return fseeko(out, (off_t)offset, SEEK_SET) == 0 && fwrite(bytes, 1, count, out) == count
               ? (int64_t)count
               : -1;
}

/* The library's own handler would print. errno has the cause. */
static void keep_quiet(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

static bool put_header(exr_context_t file, const Picture *p) {
    bool ok =
        !exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &(int){0}) &&
        !exr_initialize_required_attr_simple(file, 0, p->width, p->height, EXR_COMPRESSION_ZIP);
    for (int n = 0; ok && n < COUNT_OF(channels); n++)
        ok = !exr_add_channel(file, 0, channels[n].name, channels[n].type,
                              EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    return ok && !exr_write_header(file);
}

static void point_at_rows(exr_encode_pipeline_t *encoder, const Picture *p, int y) {
    for (int n = 0; n < COUNT_OF(channels); n++) {
        exr_coding_channel_info_t *c = &encoder->channels[n];
        c->encode_from_ptr =
            (const uint8_t *)(p->pixels + (size_t)y * (size_t)p->width) + channels[n].offset;
        c->user_data_type = EXR_PIXEL_FLOAT;
        c->user_bytes_per_element = sizeof(float);
        c->user_pixel_stride = sizeof(LinearPixel);
        c->user_line_stride = p->width * (int)sizeof(LinearPixel);
    }
}

/* Writes the chunk that starts at row *y, and moves past it. */
static bool put_chunk(exr_context_t file, const Picture *p, int *y) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    if (exr_write_scanline_chunk_info(file, 0, *y, &chunk) ||
        exr_encoding_initialize(file, 0, &chunk, &encoder))
        return false;
    point_at_rows(&encoder, p, *y);
    const bool ok = !exr_encoding_choose_default_routines(file, 0, &encoder) &&
                    !exr_encoding_run(file, 0, &encoder);
    exr_encoding_destroy(file, &encoder);
    *y += chunk.height;
    return ok;
}

static bool put_picture(FILE *out, const void *data) {
    const Picture *p = data;
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.user_data = out;
    options.write_fn = write_at;
    options.error_handler_fn = keep_quiet;
    exr_context_t file = NULL;
    errno = 0;
    bool ok = !exr_start_write(&file, "picture", EXR_WRITE_FILE_DIRECTLY, &options) &&
              put_header(file, p);
    for (int y = 0; ok && y < p->height;)
        ok = put_chunk(file, p, &y);
    ok = !exr_finish(&file) && ok;
    errno = errno ? errno : EIO;
    return ok;
}

bool exr_save(const char *name, int width, int height, const LinearPixel *pixels, bool overwrite,
              WispError *error) {
    return atomic_file_write(name, overwrite, put_picture, &(Picture){width, height, pixels},
                             error);
}

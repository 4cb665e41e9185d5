/* Version 224 of the format: a header, metadata, and each grid's metadata, transform and tree. */
#include "io/vdb/vdb.h"

#include <string.h>
#include <zlib.h>

#include "base/atomic_file.h"
#include "base/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they lie");

enum { MAGIC = 0x56444220, FILE_VERSION = 224, LIBRARY_MAJOR = 10, LIBRARY_MINOR = 0 };
enum { COMPRESS_ZIP = 1, COMPRESS_ACTIVE_MASK = 2 };

#define HASH_NAME "wisp_scene_hash"

typedef struct {
    const char *name, *type;
    const void *value;
    size_t size;
} Meta;

static Meta text_meta(const char *name, const char *text) {
    return (Meta){name, "string", text, strlen(text)};
}

static void put_u32(FILE *out, uint32_t number) {
    fwrite(&number, sizeof number, 1, out);
}

static void put_sized(FILE *out, const void *bytes, size_t size) {
    put_u32(out, (uint32_t)size);
    fwrite(bytes, 1, size, out);
}

static void put_text(FILE *out, const char *text) {
    put_sized(out, text, strlen(text));
}

static void put_metadata(FILE *out, const Meta *list, int count) {
    put_u32(out, (uint32_t)count);
    for (int n = 0; n < count; n++) {
        put_text(out, list[n].name);
        put_text(out, list[n].type);
        put_sized(out, list[n].value, list[n].size);
    }
}

/* Readers identify a file by its UUID. This one is derived from the content, so that repeating a
 * run gives the same bytes. */
static void put_uuid(FILE *out, const VdbFrame *frame) {
    uLong sum = crc32(0, (const Bytef *)&frame->time, sizeof frame->time);
    for (const VdbField *f = frame->fields; f < frame->fields + frame->count; f++)
        for (VdbWindow w = {0}; vdb_next_window(f, &w);)
            sum = crc32_z(
                sum, w.values,
                (size_t)(block_items(w.box) * vdb_components(f) * precision_bytes(f->precision)));
    fprintf(out, "%08lx-0000-8000-8000-%012llx", sum,
            (unsigned long long)frame->frame & 0xffffffffffff);
}

static void put_header(FILE *out, const VdbFrame *frame) {
    fwrite(&(int64_t){MAGIC}, sizeof(int64_t), 1, out);
    put_u32(out, FILE_VERSION);
    put_u32(out, LIBRARY_MAJOR);
    put_u32(out, LIBRARY_MINOR);
    fputc(1, out); /* grids have offsets, so a reader can skip to one */
    put_uuid(out, frame);
    ShortText creator;
    text_format(creator.text, sizeof creator.text, "wisp %s", frame->version);
    const Meta list[] = {text_meta("creator", creator.text),
                         {"frame", "int64", &frame->frame, sizeof frame->frame},
                         {"time", "double", &frame->time, sizeof frame->time},
                         {HASH_NAME, "int64", &frame->scene_hash, sizeof frame->scene_hash},
                         {"fps", "double", &frame->fps, sizeof frame->fps},
                         text_meta("up_axis", frame->fields->is_z_up ? "z" : "y")};
    put_metadata(out, list, COUNT_OF(list));
    uint32_t grids = 0;
    for (int n = 0; n < frame->count; n++)
        grids += 1 + !!frame->fields[n].alias;
    put_u32(out, grids);
}

/* A "contravariant relative" vector rotates and scales with its grid, but is not translated. */
static void put_grid_metadata(FILE *out, const VdbField *f, const char *name,
                              const VdbActive *active) {
    const bool vector = vdb_components(f) > 1;
    const Meta list[] = {text_meta("name", name),
                         text_meta("class", vector ? "unknown" : "fog volume"),
                         text_meta("vector_type", vector && f->field != VDB_COLOR
                                                      ? "contravariant relative"
                                                      : "invariant"),
                         text_meta("file_compression", "zip + active values"),
                         {"file_bbox_min", "vec3i", active->low, sizeof active->low},
                         {"file_bbox_max", "vec3i", active->high, sizeof active->high},
                         {"file_voxel_count", "int64", &active->count, sizeof active->count},
                         {"is_saved_as_half_float", "bool", &f->is_half, sizeof f->is_half},
                         text_meta("unit", f->unit),
                         {"kelvin_per_unit", "double", &f->kelvin_per_unit, sizeof(double)}};
    put_metadata(out, list, COUNT_OF(list) - !(f->kelvin_per_unit > 0));
}

/* Maps each voxel index to its cell's centre. The format also stores the scales derived from h. */
static void put_transform(FILE *out, const VdbField *f) {
    const double *low = f->grid->origin, h = f->grid->spacing,
                 scales[] = {h, h, 1 / h, 1 / (h * h), 1 / (2 * h)};
    const double turned[3] = {low[0], -low[2] - (double)f->grid->cells[2] * h, low[1]};
    put_text(out, "UniformScaleTranslateMap");
    for (int axis = 0; axis < 3; axis++)
        fwrite(&(double){(f->is_z_up ? turned : low)[axis] + h / 2}, sizeof(double), 1, out);
    for (int n = 0; n < 3 * COUNT_OF(scales); n++)
        fwrite(&scales[n / 3], sizeof(double), 1, out);
}

/* Under its alias a grid is an instance, which shares the tree that was written before. */
static bool put_grid(FILE *out, const VdbField *f, VdbTree *tree, bool is_alias) {
    ShortText type;
    text_format(type.text, sizeof type.text, "Tree_%s_5_4_3%s",
                vdb_components(f) > 1 ? "vec3s" : "float", f->is_half ? "_HalfFloat" : "");
    put_text(out, is_alias ? f->alias : f->name);
    put_text(out, type.text);
    put_text(out, is_alias ? f->name : "");
    struct {
        int64_t start, values, end;
    } offsets = {0};
    fwrite(&offsets, sizeof offsets, 1, out);
    offsets.start = ftello(out);
    put_u32(out, COMPRESS_ZIP | COMPRESS_ACTIVE_MASK);
    put_grid_metadata(out, f, is_alias ? f->alias : f->name, vdb_tree_active(tree));
    put_transform(out, f);
    if (!is_alias) {
        vdb_tree_write_topology(tree, out);
        offsets.values = ftello(out);
        vdb_tree_write_values(tree, out);
    }
    offsets.end = ftello(out);
    return !ferror(out) && fseeko(out, offsets.start - (off_t)sizeof offsets, SEEK_SET) == 0 &&
           fwrite(&offsets, sizeof offsets, 1, out) == 1 && fseeko(out, 0, SEEK_END) == 0;
}

static bool put_frame(FILE *out, const void *data) {
    const VdbFrame *frame = data;
    put_header(out, frame);
    bool whole = true;
    for (int n = 0; whole && n < frame->count; n++) {
        const VdbField *f = &frame->fields[n];
        VdbTree *tree = vdb_tree_create(f);
        if (!tree)
            return false;
        whole = put_grid(out, f, tree, false) && (!f->alias || put_grid(out, f, tree, true)) &&
                !(f->source && f->source->has_failed);
        vdb_tree_free(tree);
    }
    return whole;
}

bool vdb_write(const char *path, bool overwrite, const VdbFrame *frame, WispError *error) {
    return atomic_file_write(path, overwrite, put_frame, frame, error);
}

/* Returns the start of a metadata item's value, or NULL. An item is a name, a type and a value,
 * each preceded by its length in four bytes. */
static const char *find_meta(const char *head, size_t bytes, const char *name, const char *type) {
    const char *found = memmem(head, bytes, name, strlen(name));
    return found ? found + strlen(name) + 4 + strlen(type) + 4 : NULL;
}

bool vdb_read_origin(const char *path, VdbOrigin *origin) {
    enum { HEAD_BYTES = 320 };
    char head[2 * HEAD_BYTES] = "";
    *origin = (VdbOrigin){0};
    FILE *in = output_check_overwrite(path, true, &(WispError){0}) ? fopen(path, "rbe") : NULL;
    if (!in)
        return false;
    const size_t bytes = fread(head, 1, HEAD_BYTES, in);
    fclose(in);
    const char *creator = find_meta(head, bytes, "creator", "string");
    const char *hash = find_meta(head, bytes, HASH_NAME, "int64");
    const char *up = find_meta(head, bytes, "up_axis", "string");
    if (hash)
        memcpy(&origin->scene_hash, hash, sizeof origin->scene_hash);
    origin->is_z_up = up && *up == 'z';
    return creator && strncmp(creator, "wisp ", 5) == 0;
}

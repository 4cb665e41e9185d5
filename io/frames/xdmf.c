/* XDMF 2: a temporal collection of grids, whose fields are hyperslabs of the frame file's
 * datasets. */
#include "io/frames/xdmf.h"

#include <string.h>

#include "base/atomic_file.h"
#include "base/fields.h"
#include "io/frames/layout.h"

static const char HEAD[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n"
    "<Grid Name=\"wisp\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";

typedef struct {
    const char *name; /* of the frame file, without its folder */
    const Scene *scene;
    WispPrecision precision;
    int64_t records, last_frame;
} Series;

/* Returns the byte length of the first character, or 0 if it is not UTF-8 or XML cannot hold it. */
static int character_bytes(const unsigned char *text) {
    if (text[0] < 0x80)
        return text[0] >= ' ';
    static const int32_t lowest[] = {[2] = 0x80, 0x800, 0x10000};
    const int bytes = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    int32_t code = text[0] & 0xff >> bytes;
    for (int n = 1; n < bytes; n++) {
        if (text[n] >> 6 != 2)
            return 0;
        code = code << 6 | (text[n] & 0x3f);
    }
    const bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return text[0] >= 0xc0 && code >= lowest[bytes] && code <= 0x10ffff && !reserved ? bytes : 0;
}

bool xdmf_can_name(const char *frames_path, WispError *error) {
    const char *name = path_basename(frames_path);
    if (strchr(name, ':'))
        return error_set(error, WISP_BAD_INPUT, "%s: XDMF cannot name a file with a ':'",
                         frames_path);
    for (int bytes = 0; *name; name += bytes) {
        bytes = character_bytes((const unsigned char *)name);
        if (!bytes)
            return error_set(error, WISP_BAD_INPUT,
                             "%s: XDMF can name a file only in UTF-8, with no control characters",
                             frames_path);
    }
    return true;
}

/* Readers trim the start of a name, so "./" is put before it. */
static void put_name(FILE *out, const char *name) {
    fputs("./", out);
    for (; *name; name++)
        if (strchr("&<>", *name))
            fprintf(out, "&#%d;", *name);
        else
            fputc(*name, out);
}

/* XDMF lists z, y, x. */
static void put_triple(FILE *out, const double xyz[3]) {
    fprintf(out, "<DataItem Dimensions=\"3\" NumberType=\"Float\" Precision=\"8\" Format=\"XML\">");
    fprintf(out, "%s %s %s</DataItem>\n", text_of_number(xyz[2]).text, text_of_number(xyz[1]).text,
            text_of_number(xyz[0]).text);
}

static void put_mesh(FILE *out, const WispGrid *grid) {
    const int64_t *n = grid->cells;
    fprintf(out, "<Topology TopologyType=\"3DCoRectMesh\" Dimensions=\"%lld %lld %lld\"/>\n",
            (long long)n[2] + 1, (long long)n[1] + 1, (long long)n[0] + 1);
    fputs("<Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n", out);
    put_triple(out, grid->origin);
    put_triple(out, (double[]){grid->spacing, grid->spacing, grid->spacing});
    fputs("</Geometry>\n", out);
}

/* A hyperslab is a start, a stride and a count for each axis of the dataset. */
static void put_field(FILE *out, const Series *s, WispField field, int64_t record) {
    const bool vector = field_components(field) > 1;
    const WispGrid grid = scene_output_grid(s->scene);
    const int64_t *n = grid.cells;
    ShortText shape;
    text_format(shape.text, sizeof shape.text, "%lld %lld %lld%s", (long long)n[2], (long long)n[1],
                (long long)n[0], vector ? " 3" : "");
    fprintf(out, "<Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"Cell\">\n",
            scene_field_name(s->scene, field), vector ? "Vector" : "Scalar");
    fprintf(out, "<DataItem ItemType=\"HyperSlab\" Dimensions=\"%s\">\n", shape.text);
    fprintf(out, "<DataItem Dimensions=\"3 %d\" NumberType=\"Int\" Format=\"XML\">", 4 + vector);
    fprintf(out, "%lld %s 1 %s</DataItem>\n", (long long)record,
            vector ? "0 0 0 0 1 1 1 1 1" : "0 0 0 1 1 1 1", shape.text);
    fprintf(out,
            "<DataItem Dimensions=\"%lld %s\" NumberType=\"Float\" Precision=\"%d\" "
            "Format=\"HDF\">",
            (long long)s->records, shape.text, precision_bytes(s->precision));
    put_name(out, s->name);
    fprintf(out, ":%s</DataItem>\n</DataItem>\n</Attribute>\n",
            frames_field_path(scene_field_name(s->scene, field)).text);
}

static void put_record(FILE *out, const Series *s, int64_t record) {
    const Scene *scene = s->scene;
    const int64_t frame = record == s->records - 1 ? s->last_frame : record * scene->output.every;
    fprintf(out, "<Grid Name=\"frame %lld\" GridType=\"Uniform\">\n<Time Value=\"%s\"/>\n",
            (long long)frame, text_of_number(scene_frame_time(scene, frame)).text);
    const WispGrid grid = scene_output_grid(scene);
    put_mesh(out, &grid);
    FOR_FIELDS_IN (field, scene->output.fields)
        if (scene_has_field(scene, field))
            put_field(out, s, field, record);
    fputs("</Grid>\n", out);
}

static bool put_series(FILE *out, const void *data) {
    const Series *s = data;
    fputs(HEAD, out);
    for (int64_t record = 0; record < s->records && !ferror(out); record++)
        put_record(out, s, record);
    fputs("</Grid>\n</Domain>\n</Xdmf>\n", out);
    return true;
}

bool xdmf_write(const char *path, const char *frames_path, const Scene *scene,
                WispPrecision precision, int64_t records, int64_t last_frame, WispError *error) {
    const Series series = {path_basename(frames_path), scene, precision, records, last_frame};
    return xdmf_can_name(frames_path, error) &&
           atomic_file_write(path, true, put_series, &series, error);
}

/* Only the first 4 KiB are read: the first record names the frame file well within them. */
XdmfOwner xdmf_inspect(const char *path, const char *frames_path) {
    char start[4096] = "", name[sizeof start] = "";
    FILE *in = output_check_overwrite(path, true, &(WispError){0}) ? fopen(path, "rbe") : NULL;
    if (!in)
        return path_exists(path) ? XDMF_FOREIGN : XDMF_ABSENT;
    const bool is_wisps =
        fread(start, 1, sizeof start - 1, in) > 0 && strncmp(start, HEAD, strlen(HEAD)) == 0;
    fclose(in);
    FILE *out = is_wisps ? fmemopen(name, sizeof name, "w") : NULL;
    if (!out)
        return XDMF_FOREIGN;
    put_name(out, path_basename(frames_path));
    fputc(':', out);
    fclose(out);
    return strstr(start, name) ? XDMF_OF_THIS_FILE : XDMF_OF_ANOTHER_FILE;
}

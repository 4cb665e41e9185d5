/* STL, as text and in binary. The stored normals are not used. */
#include <math.h>

#include "io/mesh/formats.h"

enum { TITLE = 80, HEADER = 84, RECORD = 50 };

static bool use_latest_vertex(MeshBuilder *b) {
    return builder_add_corner(b, builder_vertex_count(b) - 1);
}

/* A normal and three corners, as little-endian floats, then two bytes of colour. */
static bool read_record(MeshBuilder *b, long long t, long long count) {
    unsigned char record[RECORD];
    const size_t size = reader_bytes(b->r, record, RECORD);
    if (size < RECORD)
        return reader_fail(b->r, "this binary STL ends at byte %lld, in triangle %lld of %lld",
                           HEADER + RECORD * t + (long long)size, t + 1, count);
    for (int c = 1; c <= 3; c++) {
        double x[3];
        for (int a = 0; a < 3; a++)
            x[a] = bits_to_real(bits_read(record + 12 * c + 4 * a, 4, false), 4);
        if (!isfinite(x[0] + x[1] + x[2]))
            return reader_fail(b->r, "triangle %lld, at byte %lld, has a corner that is not finite",
                               t + 1, HEADER + RECORD * t);
        if (!builder_add_vertex(b, x) || !use_latest_vertex(b))
            return false;
    }
    return builder_end_face(b);
}

void stl_read_binary(MeshBuilder *b) {
    unsigned char header[HEADER] = {0};
    const size_t size = reader_bytes(b->r, header, HEADER);
    const long long count = (long long)bits_read(header + TITLE, 4, false);
    if (size < HEADER)
        reader_fail(b->r, "it is not text, and ends at byte %zu, within a binary STL's header",
                    size);
    if (count > MESH_MAX_TRIANGLES)
        reader_fail(b->r,
                    "as a binary STL it has %lld triangles, and the most is %d; it is too large, "
                    "or is not OBJ, STL or PLY",
                    count, MESH_MAX_TRIANGLES);
    for (long long t = 0; t < count && read_record(b, t, count); t++)
        continue;
    if (reader_bytes(b->r, header, 1) > 0)
        reader_note(b->r, "the header counts %lld triangles; what follows byte %lld is left out",
                    count, HEADER + RECORD * count);
}

typedef enum { IN_SOLID, IN_FACET, AFTER_SOLID } Place;

/* Parses one keyword and its arguments, and returns the parser's new state. */
static Place read_keyword(MeshBuilder *b, const char **text, Place place) {
    if (place == IN_FACET) {
        if (take_word(text, "endfacet") && builder_end_face(b))
            return IN_SOLID;
        if (take_word(text, "vertex") && builder_parse_vertex(b, text))
            use_latest_vertex(b);
        else if (take_word(text, "normal"))
            *text = skip_word(skip_word(skip_word(*text)));
        else if (!take_word(text, "outer") && !take_word(text, "loop") &&
                 !take_word(text, "endloop"))
            reader_fail(b->r, "expected 'vertex' or 'endfacet', not '%s'", quote_word(*text).text);
        return IN_FACET;
    }
    if (take_word(text, "facet"))
        return IN_FACET;
    if (text_is_word(*text, strnlen(*text, 8), "endsolid") || take_word(text, "end"))
        place = AFTER_SOLID;
    else if (text_is_word(*text, strnlen(*text, 5), "solid"))
        place = IN_SOLID;
    else if (!take_word(text, "color"))
        reader_fail(b->r, "expected 'facet' or 'endsolid', not '%s'", quote_word(*text).text);
    *text = "";
    return place;
}

void stl_read_text(MeshBuilder *b) {
    Place place = IN_SOLID;
    for (const char *text; (text = reader_line(b->r));)
        while (*text && reader_ok(b->r))
            place = read_keyword(b, &text, place);
    if (place != AFTER_SOLID)
        reader_fail(b->r, "the file ends before '%s', so it seems to be cut short",
                    place == IN_FACET ? "endfacet" : "endsolid");
}

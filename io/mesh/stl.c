/* STL, as text and in binary. The stored normals are not used. */
#include <math.h>

#include "io/mesh/formats.h"

enum { TITLE = 80, HEADER = 84, RECORD = 50 };

static bool use_latest_vertex(MeshDraft *d) {
    return draft_corner(d, draft_vertex_count(d) - 1);
}

/* A normal and three corners, as little-endian floats, then two bytes of colour. */
static bool read_record(MeshDraft *d, long long t, long long count) {
    unsigned char record[RECORD];
    const size_t size = reader_bytes(d->r, record, RECORD);
    if (size < RECORD)
        return reader_fail(d->r, "this binary STL ends at byte %lld, in triangle %lld of %lld",
                           HEADER + RECORD * t + (long long)size, t + 1, count);
    for (int c = 1; c <= 3; c++) {
        double x[3];
        for (int a = 0; a < 3; a++)
            x[a] = real_of_bits(bits_at(record + 12 * c + 4 * a, 4, false), 4);
        if (!isfinite(x[0] + x[1] + x[2]))
            return reader_fail(d->r, "triangle %lld, at byte %lld, has a corner that is not finite",
                               t + 1, HEADER + RECORD * t);
        if (!draft_vertex(d, x) || !use_latest_vertex(d))
            return false;
    }
    return draft_end_face(d);
}

void stl_read_binary(MeshDraft *d) {
    unsigned char header[HEADER] = {0};
    const size_t size = reader_bytes(d->r, header, HEADER);
    const long long count = (long long)bits_at(header + TITLE, 4, false);
    if (size < HEADER)
        reader_fail(d->r, "it is not text, and ends at byte %zu, within a binary STL's header",
                    size);
    if (count > MESH_MOST_TRIANGLES)
        reader_fail(d->r,
                    "as a binary STL it has %lld triangles, and the most is %d; it is too large, "
                    "or is not OBJ, STL or PLY",
                    count, MESH_MOST_TRIANGLES);
    for (long long t = 0; t < count && read_record(d, t, count); t++)
        continue;
    if (reader_bytes(d->r, header, 1) > 0)
        reader_note(d->r, "the header counts %lld triangles; what follows byte %lld is left out",
                    count, HEADER + RECORD * count);
}

typedef enum { IN_SOLID, IN_FACET, AFTER_SOLID } Place;

/* Takes one keyword, and what belongs to it. */
static Place read_keyword(MeshDraft *d, const char **text, Place place) {
    if (place == IN_FACET) {
        if (take_word(text, "endfacet") && draft_end_face(d))
            return IN_SOLID;
        if (take_word(text, "vertex") && draft_text_vertex(d, text))
            use_latest_vertex(d);
        else if (take_word(text, "normal"))
            *text = skip_word(skip_word(skip_word(*text)));
        else if (!take_word(text, "outer") && !take_word(text, "loop") &&
                 !take_word(text, "endloop"))
            reader_fail(d->r, "expected 'vertex' or 'endfacet', not '%s'", quote_word(*text).text);
        return IN_FACET;
    }
    if (take_word(text, "facet"))
        return IN_FACET;
    if (text_is_word(*text, strnlen(*text, 8), "endsolid") || take_word(text, "end"))
        place = AFTER_SOLID;
    else if (text_is_word(*text, strnlen(*text, 5), "solid"))
        place = IN_SOLID;
    else if (!take_word(text, "color"))
        reader_fail(d->r, "expected 'facet' or 'endsolid', not '%s'", quote_word(*text).text);
    *text = "";
    return place;
}

void stl_read_text(MeshDraft *d) {
    Place place = IN_SOLID;
    for (const char *text; (text = reader_line(d->r));)
        while (*text && reader_ok(d->r))
            place = read_keyword(d, &text, place);
    if (place != AFTER_SOLID)
        reader_fail(d->r, "the file ends before '%s', so it seems to be cut short",
                    place == IN_FACET ? "endfacet" : "endsolid");
}

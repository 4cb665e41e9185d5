/* PLY: a header that lists elements and their properties, then the values, as text or in binary. */
#include <math.h>
#include <stdlib.h>

#include "io/mesh/formats.h"

typedef struct {
    const char *name, *alias;
    int size;
    enum { SIGNED, UNSIGNED, REAL } kind;
} Type;

static const Type types[] = {
    {"char", "int8", 1, SIGNED},   {"uchar", "uint8", 1, UNSIGNED},
    {"short", "int16", 2, SIGNED}, {"ushort", "uint16", 2, UNSIGNED},
    {"int", "int32", 4, SIGNED},   {"uint", "uint32", 4, UNSIGNED},
    {"long", "int64", 8, SIGNED},  {"ulong", "uint64", 8, UNSIGNED},
    {"float", "float32", 4, REAL}, {"double", "float64", 8, REAL},
};

typedef enum { X, Y, Z, CORNERS, UNUSED } Role;

typedef struct {
    const Type *type, *length; /* the latter only for a list */
    Role role;
} Property;

typedef struct {
    ShortText name;
    enum { VERTEX, FACE, OTHER } kind;
    int64_t count;
    size_t first, end; /* of its properties */
    unsigned roles;    /* a bit for each that they have */
} Element;

typedef struct {
    MeshBuilder *b;
    Reader *r;
    enum { NO_FORMAT, TEXT, LITTLE_END, BIG_END } format;
    Buffer elements, properties;
    int64_t vertex_count;
    const Element *element; /* the position: this element, its item from 0, and the line's rest */
    int64_t item;
    const char *text;
} Ply;

static void read_format(Ply *p, const char *text) {
    p->format = take_word(&text, "ascii")                  ? TEXT
                : take_word(&text, "binary_little_endian") ? LITTLE_END
                : take_word(&text, "binary_big_endian")    ? BIG_END
                                                           : NO_FORMAT;
    if (p->format == NO_FORMAT)
        reader_fail(p->r,
                    "the format is '%s', not ascii, binary_little_endian or binary_big_endian",
                    quote_word(text).text);
}

static Element *add_element(Ply *p, const char *text) {
    const size_t first = p->properties.size / sizeof(Property);
    const char *name = text, *count = skip_word(text);
    Element e = {quote_word(text), .first = first, .end = first};
    e.kind = take_word(&name, "vertex") ? VERTEX : take_word(&name, "face") ? FACE : OTHER;
    const int64_t most[] = {MESH_MAX_VERTICES, MESH_MAX_TRIANGLES, INT32_MAX};
    if (!reader_integer(p->r, &count, "the count", 0, most[e.kind], &e.count))
        return NULL;
    p->vertex_count += e.kind == VERTEX ? e.count : 0;
    Element *const room = reader_extend(p->r, &p->elements, sizeof e);
    if (room)
        *room = e;
    return room;
}

static const Type *take_type(Ply *p, const char **text) {
    for (const Type *t = types; t < types + COUNT_OF(types); t++)
        if (take_word(text, t->name) || take_word(text, t->alias))
            return t;
    reader_fail(p->r, "'%s' is not a type, such as uchar, int or float", quote_word(*text).text);
    return NULL;
}

static Role role_of(const Element *e, bool is_list, const char *name) {
    for (Role role = X; e->kind == VERTEX && !is_list && role <= Z; role++)
        if (take_word(&name, (const char *[]){"x", "y", "z"}[role]))
            return role;
    const bool is_corners = take_word(&name, "vertex_indices") || take_word(&name, "vertex_index");
    return e->kind == FACE && is_list && is_corners ? CORNERS : UNUSED;
}

static void add_property(Ply *p, Element *e, const char *text) {
    Property *const property = reader_extend(p->r, &p->properties, sizeof *property);
    if (!property)
        return;
    property->length = take_word(&text, "list") ? take_type(p, &text) : NULL;
    property->type = take_type(p, &text);
    property->role = role_of(e, property->length != NULL, text);
    if (property->role != UNUSED && e->roles & 1U << property->role)
        reader_fail(p->r, "the property '%s' comes twice", quote_word(text).text);
    e->roles |= 1U << property->role;
    e->end++;
}

static void check_element(Ply *p, const Element *e) {
    if (e && e->count > 0 && e->kind == VERTEX && ~e->roles & (1U << X | 1U << Y | 1U << Z))
        reader_fail(p->r, "the vertices above lack one of the properties x, y and z");
    if (e && e->count > 0 && e->kind == FACE && ~e->roles & 1U << CORNERS)
        reader_fail(p->r, "the faces above lack the list 'vertex_indices'");
}

static bool read_header(Ply *p) {
    Element *e = NULL;
    for (const char *text; (text = reader_line(p->r));) {
        if (take_word(&text, "end_header")) {
            check_element(p, e);
            return p->format ? reader_ok(p->r) : reader_fail(p->r, "the header has no format");
        }
        if (take_word(&text, "format")) {
            read_format(p, text);
        } else if (take_word(&text, "element")) {
            check_element(p, e);
            e = add_element(p, text);
        } else if (e && take_word(&text, "property")) {
            add_property(p, e, text);
        } else if (e && !take_word(&text, "comment") && !take_word(&text, "obj_info")) {
            reader_fail(p->r, "expected 'element', 'property' or 'end_header', not '%s'",
                        quote_word(text).text);
        }
    }
    return reader_fail(p->r, "the file ends before 'end_header'");
}

static bool refuse(Ply *p, const char *cause) {
    return reader_fail(p->r, "%s %lld of %lld: %s", p->element->name.text, (long long)p->item + 1,
                       (long long)p->element->count, cause);
}

/* Reads one value, which `what` names in errors. If `what` is NULL, the value is skipped
 * unchecked. */
static bool read_value(Ply *p, const Type *type, const char *what, double *value) {
    if (p->format == TEXT) {
        if (!*p->text)
            return refuse(p, "the line has fewer values than the header lists");
        if (what)
            return builder_parse_coordinate(p->b, &p->text, what, value);
        p->text = skip_word(p->text);
        return true;
    }
    unsigned char bytes[8];
    if (reader_bytes(p->r, bytes, (size_t)type->size) < (size_t)type->size)
        return refuse(p, "the file ends here");
    const uint64_t bits = bits_read(bytes, type->size, p->format == BIG_END);
    const uint64_t sign = type->kind == SIGNED ? bits & (uint64_t)1 << (8 * type->size - 1) : 0;
    *value =
        type->kind == REAL ? bits_to_real(bits, type->size) : (double)(bits ^ sign) - (double)sign;
    return true;
}

static bool read_integer(Ply *p, const Type *type, const char *what, int64_t least, int64_t most,
                         int32_t *whole) {
    double value = 0;
    if (!read_value(p, type, what, &value))
        return false;
    if (value >= (double)least && value <= (double)most && value == floor(value)) {
        *whole = (int32_t)value;
        return true;
    }
    char cause[200];
    text_format(cause, sizeof cause, "%s is %s, but must be a whole number from %lld to %lld", what,
                text_of_number(value).text, (long long)least, (long long)most);
    return refuse(p, cause);
}

static bool read_list(Ply *p, const Property *list) {
    const bool is_face = list->role == CORNERS;
    int32_t count = 0, vertex = 0;
    double unused;
    bool ok = read_integer(p, list->length, "a list's length", is_face ? 3 : 0, INT32_MAX, &count);
    for (int32_t i = 0; ok && i < count; i++)
        ok = is_face ? read_integer(p, list->type, "a vertex", 0, p->vertex_count - 1, &vertex) &&
                           builder_add_corner(p->b, vertex)
                     : read_value(p, list->type, NULL, &unused);
    return ok && (!is_face || builder_end_face(p->b));
}

static bool read_item(Ply *p) {
    if (p->format == TEXT && !(p->text = reader_line(p->r)))
        return refuse(p, "the file ends before it");
    double values[UNUSED + 1] = {0};
    for (size_t i = p->element->first; i < p->element->end; i++) {
        const Property *const q = (const Property *)p->properties.data + i;
        const char *const what = q->role <= Z ? "a coordinate" : NULL;
        if (!(q->length ? read_list(p, q) : read_value(p, q->type, what, &values[q->role])))
            return false;
    }
    if (p->format == TEXT && *p->text)
        return refuse(p, "the line has more values than the header lists");
    return p->element->kind != VERTEX || builder_add_vertex(p->b, values);
}

static void read_data(Ply *p) {
    if (p->format != TEXT)
        p->r->line = 0;
    for (size_t i = 0; reader_ok(p->r) && i < p->elements.size / sizeof(Element); i++) {
        const Element *const e = p->element = (const Element *)p->elements.data + i;
        for (p->item = 0; e->first < e->end && p->item < e->count && read_item(p); p->item++)
            continue;
    }
    char rest[4] = "";
    if (p->format == TEXT && reader_line(p->r))
        reader_fail(p->r, "the file has more lines than its header counts");
    else if (reader_bytes(p->r, rest, 3) > strspn(rest, "\r\n"))
        reader_note(p->r, "what follows the last element that the header counts is left out");
}

void ply_read(MeshBuilder *b) {
    Ply p = {.b = b, .r = b->r};
    if (read_header(&p))
        read_data(&p);
    free(p.elements.data);
    free(p.properties.data);
}

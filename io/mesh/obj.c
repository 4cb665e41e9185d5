/* Parses Wavefront OBJ. Only the `v` and `f` statements are used. */
#include <stdlib.h>

#include "io/decimal.h"
#include "io/mesh/formats.h"

typedef struct {
    MeshBuilder *b;
    Buffer joined;                    /* a statement of several lines */
    int64_t highest, line_of_highest; /* the highest vertex index, which may refer forward */
    bool noted;
} Obj;

/* A '#' starts a comment, except in the -1.#IND that old Windows programs write for NaN. */
static size_t length_before_comment(const char *line) {
    size_t length = strcspn(line, "#");
    while (line[length] && length > 1 && strncmp(line + length - 2, "1.#", 3) == 0 &&
           line[length + 1] && strchr("IQS", line[length + 1]))
        length += 1 + strcspn(line + length + 1, "#");
    return length;
}

/* Removes the comment and a trailing backslash, and returns whether the line continues. A backslash
 * that ends a name, as in "mtllib C:\models\", is not a continuation. */
static bool trim(char *line) {
    size_t length = length_before_comment(line);
    while (length > 0 && is_blank(line[length - 1]))
        length--;
    const char *text = line;
    const bool is_name = take_word(&text, "mtllib") || take_word(&text, "usemtl") ||
                         take_word(&text, "o") || take_word(&text, "g");
    const bool continues =
        length > 0 && line[length - 1] == '\\' && (!is_name || is_blank(line[length - 2]));
    line[length - continues] = '\0';
    return continues;
}

static const char *whole_statement(Obj *o, char *line) {
    if (!trim(line))
        return line;
    o->joined.size = 0;
    for (bool continues = true;; continues = trim(line)) {
        const size_t length = strlen(line);
        char *const room = reader_extend(o->b->r, &o->joined, length + 1);
        if (!room)
            return "";
        memcpy(room, line, length + 1);
        if (!continues || !(line = reader_line(o->b->r)))
            return skip_blanks(o->joined.data);
        room[length] = ' ';
    }
}

/* Parses v, v/vt, v//vn or v/vt/vn. Indices count from 1, or back from the last vertex if
 * negative. */
static bool read_corner(Obj *o, const char *word) {
    const int32_t known = builder_vertex_count(o->b);
    char *end;
    const long long number = strtoll(word, &end, 10);
    if (end == word || (*end && *end != '/' && !is_blank(*end)))
        return reader_fail(o->b->r, "'%s' is not the number of a vertex", quote_word(word).text);
    if (number == 0 || number < -known || number > MESH_MAX_VERTICES)
        return reader_fail(o->b->r, "there is no vertex %s; they count from 1, and %d have come",
                           excerpt(word, (size_t)(end - word)).text, known);
    if (number > o->highest) {
        o->highest = number;
        o->line_of_highest = o->b->r->line;
    }
    return builder_add_corner(o->b, (int32_t)(number < 0 ? known + number : number - 1));
}

static void read_face(Obj *o, const char *text) {
    while (*text && read_corner(o, text))
        text = skip_word(text);
    builder_end_face(o->b);
}

/* A weight or a colour may follow the coordinates, and is ignored. But a keyword there starts a
 * statement that has lost its line break, and dropping that would change the shape. */
static void read_vertex(Obj *o, const char *text) {
    for (bool ok = builder_parse_vertex(o->b, &text); ok && *text; text = skip_word(text))
        if (take_word(&text, "v") || take_word(&text, "f"))
            ok =
                reader_fail(o->b->r, "a second statement follows the vertex; give it its own line");
}

static bool starts_with_any(const char *text, const char *words) {
    for (; *words; words = skip_word(words))
        if (word_length(words) == word_length(text) &&
            strncasecmp(text, words, word_length(words)) == 0)
            return true;
    return false;
}

static void skip_statement(Obj *o, const char *text) {
    if (starts_with_any(text,
                        "vt vn vp g o s l p mg mtllib usemtl maplib usemap lod bevel c_interp "
                        "d_interp shadow_obj trace_obj"))
        return;
    if (builder_vertex_count(o->b) == 0)
        reader_fail(o->b->r, "'%s' does not start an OBJ, STL or PLY file", quote_word(text).text);
    else if (is_digit(text[text[0] == '-']) || is_digit(text[1]))
        reader_fail(o->b->r, "'%s' is not an OBJ statement", quote_word(text).text);
    else if (!o->noted)
        reader_note(o->b->r, "'%s' is left out, with all else but vertices and faces",
                    quote_word(text).text);
    o->noted = true;
}

void obj_read(MeshBuilder *b, char *first_line) {
    Obj o = {.b = b};
    for (char *line = first_line; line; line = reader_line(b->r)) {
        const char *text = whole_statement(&o, line);
        if (take_word(&text, "v"))
            read_vertex(&o, text);
        else if (take_word(&text, "f") || take_word(&text, "fo"))
            read_face(&o, text);
        else if (*text)
            skip_statement(&o, text);
    }
    free(o.joined.data);
    b->r->line = o.line_of_highest;
    if (o.highest > builder_vertex_count(b))
        reader_fail(b->r, "there is no vertex %lld; the file has %d", (long long)o.highest,
                    builder_vertex_count(b));
}

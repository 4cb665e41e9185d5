#include "io/mesh/read.h"

#include <string.h>

#include "io/file_kind.h"
#include "io/mesh/formats.h"

/* A binary STL's header may hold any text, even "solid". But its triangle count or its first
 * triangle contains a control byte that text does not. */
static bool is_binary_stl(Reader *r) {
    char start[134 + 1] = "";
    const size_t size = reader_peek(r, start, sizeof start - 1);
    const char *text = skip_blanks(start + (strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
    text += strspn(text, "\r\n" BLANKS);
    const bool is_ply = take_word(&text, "ply") && (*text == '\r' || *text == '\n');
    const bool is_wide = strncmp(start, "\xff\xfe", 2) == 0 || strncmp(start, "\xfe\xff", 2) == 0;
    for (size_t i = 0; i < size && !is_ply && !is_wide; i++)
        if ((unsigned char)start[i] < '\t')
            return true;
    return false;
}

static void read_any(MeshBuilder *b) {
    if (is_binary_stl(b->r)) {
        stl_read_binary(b);
        return;
    }
    char *const line = reader_line(b->r);
    const char *text = line;
    if (!line)
        reader_fail(b->r, "the file is empty");
    else if (take_word(&text, "ply"))
        ply_read(b);
    else if (text_is_word(line, strnlen(line, 5), "solid"))
        stl_read_text(b);
    else
        obj_read(b, line);
}

static bool read_and_close(Reader *r, Mesh *mesh, WispError *error) {
    MeshBuilder builder = {.r = r};
    if (reader_ok(r))
        read_any(&builder);
    builder_finish(&builder, mesh);
    return reader_close(r, error);
}

bool mesh_read(const char *path, Mesh *mesh, WispNotes *notes, WispError *error) {
    Reader r;
    WispError cause = {0};
    reader_open(&r, path, notes);
    read_and_close(&r, mesh, &cause);
    return file_kind_explain(path, ROLE_MESH, &cause, error);
}

bool mesh_read_memory(const char *name, const void *bytes, size_t size, Mesh *mesh,
                      WispNotes *notes, WispError *error) {
    Reader r;
    reader_open_memory(&r, name, bytes, size, notes);
    return read_and_close(&r, mesh, error);
}

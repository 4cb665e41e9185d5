#include "io/yaml/cursor.h"

int cursor_decode(Cursor *c) {
    if (cursor_is_utf16(c)) {
        const int high = c->encoding == YAML_UTF16LE_ENCODING;
        const int unit = c->end - c->at < 2 ? 0 : c->at[high] << 8 | c->at[!high];
        const long bytes = (unit & 0xfc00) == 0xd800 ? 4 : 2;
        c->at = c->end - c->at < bytes ? c->end : c->at + bytes;
        return unit;
    }
    int code = *c->at++;
    const int more = (code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0);
    code &= more ? 0x3f >> more : 0xff;
    for (int n = 0; n < more && c->at < c->end; n++)
        code = code << 6 | (*c->at++ & 0x3f);
    return code;
}

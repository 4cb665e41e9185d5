#include "app/cli/json.h"

#include <math.h>
#include <stdio.h>

#include "app/cli/launcher.h"
#include "base/fields.h"
#include "base/text.h"

static int depth;
static bool needs_comma;

/* The length in bytes of the well-formed UTF-8 character at s, or 0. */
static int character_length(const unsigned char *s) {
    if (s[0] < 0x80)
        return 1;
    if (s[0] < 0xc2 || s[0] > 0xf4)
        return 0;
    const int length = 2 + (s[0] >= 0xe0) + (s[0] >= 0xf0);
    for (int n = 1; n < length; n++)
        if ((s[n] & 0xc0) != 0x80)
            return 0;
    const bool overlong = (s[0] == 0xe0 && s[1] < 0xa0) || (s[0] == 0xf0 && s[1] < 0x90);
    const bool no_character = (s[0] == 0xed && s[1] >= 0xa0) || (s[0] == 0xf4 && s[1] >= 0x90);
    return overlong || no_character ? 0 : length;
}

static void print_quoted(const char *text) {
    putchar('"');
    for (const unsigned char *s = (const unsigned char *)text; *s;) {
        const int length = character_length(s);
        if (length == 0)
            fputs("\\ufffd", stdout);
        else if (*s < ' ')
            printf("\\u%04x", *s);
        else
            printf("%s%.*s", *s == '"' || *s == '\\' ? "\\" : "", length, s);
        s += length ? length : 1;
    }
    putchar('"');
}

static void print_key(const char *key) {
    fputs(needs_comma ? ", " : "", stdout);
    needs_comma = true;
    if (key) {
        print_quoted(key);
        fputs(": ", stdout);
    }
}

void json_open(const char *key, char bracket) {
    print_key(key);
    putchar(bracket);
    needs_comma = false;
    depth++;
}

void json_close(char bracket) {
    printf("%c%s", bracket, --depth == 0 ? "\n" : "");
    needs_comma = true;
}

bool json_is_open(void) {
    return depth > 0;
}

void json_text(const char *key, const char *text) {
    print_key(key);
    print_quoted(text);
}

void json_number(const char *key, double number) {
    print_key(key);
    fputs(isfinite(number) ? text_of_number(number).text : "null", stdout);
}

void json_bool(const char *key, bool value) {
    print_key(key);
    fputs(value ? "true" : "false", stdout);
}

void json_open_result(const WispEngineInfo *engine) {
    json_open(NULL, '{');
    json_text("engine", engine->name);
    json_text("device", engine->device);
    json_text("precision", precision_name(engine->precision));
    json_number("ranks", communicator_size(launcher_communicator()));
}

void json_grid(const WispGrid *grid) {
    json_open("grid", '[');
    for (int axis = 0; axis < 3; axis++)
        json_number(NULL, (double)grid->cells[axis]);
    json_close(']');
}

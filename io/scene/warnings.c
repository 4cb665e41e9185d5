#include "io/scene/warnings.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

void node_warn(const Node *node, Warnings *warnings, const char *format, ...) {
    static const char more[] = "warning: there are more warnings than these\n";
    if (strstr(warnings->text, more))
        return;
    char line[sizeof(Place) + 1024];
    text_format(line, sizeof line, "%s: warning: ", node_place(node).text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + strlen(line), sizeof line - strlen(line), format, arguments);
    va_end(arguments);
    text_to_one_line(line);
    if (strlen(warnings->text) + strlen(line) + 1 + sizeof more <= sizeof warnings->text)
        text_append(warnings->text, sizeof warnings->text, "%s\n", line);
    else
        text_append(warnings->text, sizeof warnings->text, "%s", more);
}

/* wisp scenes: lists the built-in scenes, or prints one. */
#include <stdio.h>
#include <string.h>

#include "app/cli/commands/commands.h"
#include "app/cli/json.h"
#include "base/text.h"

static void list_scenes(bool json) {
    if (json) {
        json_open(NULL, '{');
        json_open("scenes", '[');
    }
    for (int n = 0; wisp_builtin_name(n); n++) {
        /* A scene's first line is a comment that describes it. */
        const char *text = wisp_builtin_text(n) + strspn(wisp_builtin_text(n), "# ");
        char description[128];
        text_format(description, sizeof description, "%.*s", (int)strcspn(text, "\n"), text);
        if (!json) {
            printf("%-12s %s\n", wisp_builtin_name(n), description);
            continue;
        }
        json_open(NULL, '{');
        json_text("name", wisp_builtin_name(n));
        json_text("description", description);
        json_close('}');
    }
    if (json)
        json_close(']');
}

static void print_scene(int index, bool json) {
    if (!json) {
        fputs(wisp_builtin_text(index), stdout);
        return;
    }
    json_open(NULL, '{');
    json_text("name", wisp_builtin_name(index));
    json_text("yaml", wisp_builtin_text(index));
}

void command_scenes(const Options *options, WispError *error) {
    if (options->argument_count == 0) {
        list_scenes(options->json);
        return;
    }
    Suggestion guess = {.word = options->arguments[0]};
    for (int n = 0; wisp_builtin_name(n); n++) {
        if (strcmp(guess.word, wisp_builtin_name(n)) == 0) {
            print_scene(n, options->json);
            return;
        }
        suggestion_consider(&guess, wisp_builtin_name(n));
    }
    error_set(error, WISP_BAD_INPUT, "there is no built-in scene '%s'%s", guess.word,
              guess.nearest ? suggestion_hint(&guess).text : "; 'wisp scenes' lists them");
}

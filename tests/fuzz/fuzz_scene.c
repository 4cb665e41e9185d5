/* Fuzzes the scene parser and its checks. */
#include <string.h>

#include "io/scene/bind.h"
#include "io/scene/check.h"
#include "io/scene/shape_checks.h"
#include "io/scene/write.h"
#include "io/yaml/document.h"
#include "tests/fuzz/fuzz.h"

/* Does all of scene_load, except for reading the files that a scene names. */
static bool load(Scene *scene, Node *root, WispError *error) {
    ErrorList errors = {0};
    Warnings warnings = {0};
    scene_bind(scene, root, &warnings, &errors);
    if (!error_list_should_stop(&errors))
        scene_check(scene, root, &warnings, &errors);
    if (!error_list_report(&errors, error))
        return false;
    for (const Node *entry = root->first; entry; entry = entry->next)
        REQUIRE(!entry->is_invalid);    /* that would have silently skipped checks */
    if (scene->domain.resolution <= 16) /* a finer grid would only take longer */
        scene_warn_about_shapes(scene, root, &warnings);
    return true;
}

static void require_a_place_on_each_line(const char *message) {
    REQUIRE(strncmp(message, "scene:", 6) == 0);
    for (const char *end = message; (end = strchr(end, '\n')); end++)
        REQUIRE(strncmp(end, "\nscene:", 7) == 0 ||
                (strncmp(end, "\nand ", 5) == 0 && text_ends_with(end, " more")));
}

/* NULL if it is refused. */
static char *resolve(const char *text, size_t size) {
    Document document = {0};
    Scene scene = {0};
    WispError error = {0};
    const bool ok = document_parse(&document, text, size, "scene", &error) &&
                    load(&scene, document.root, &error);
    document_free(&document);
    char *yaml = ok ? scene_to_yaml(&scene, &error) : NULL;
    scene_free(&scene);
    REQUIRE(yaml || error.status == WISP_BAD_INPUT);
    if (!yaml)
        require_a_place_on_each_line(error.message);
    return yaml;
}

/* A scene must be rejected with a location, or resolve to one that reads back the same. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *first = resolve((const char *)data, size);
    char *second = first ? resolve(first, strlen(first)) : NULL;
    REQUIRE(!first || (second && strcmp(first, second) == 0));
    free(first);
    free(second);
    return 0;
}

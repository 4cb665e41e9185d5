#include <string.h>

#include "io/scene_bind.h"
#include "io/scene_check.h"
#include "io/scene_write.h"
#include "tests/fuzz/fuzz.h"

/* All of loading a scene but the files that it names. NULL if it is refused. */
static char *resolve(const char *text, size_t size) {
    Document document = {0};
    Scene scene = {0};
    WispError error = {0};
    const bool sound = document_parse(&document, text, size, "scene", &error) &&
                       scene_bind(&scene, document.root, &error) &&
                       scene_check(&scene, document.root, &(Warnings){""}, &error);
    document_free(&document);
    char *yaml = sound ? scene_to_yaml(&scene, &error) : NULL;
    scene_free(&scene);
    REQUIRE(yaml || (error.status == WISP_BAD_INPUT && strncmp(error.message, "scene:", 6) == 0));
    return yaml;
}

/* A scene is refused with its place, or resolves to one that reads back the same. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *first = resolve((const char *)data, size);
    char *second = first ? resolve(first, strlen(first)) : NULL;
    REQUIRE(!first || (second && strcmp(first, second) == 0));
    free(first);
    free(second);
    return 0;
}

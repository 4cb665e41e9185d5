#include "io/scene/memory.h"

#include <stdlib.h>
#include <string.h>

struct Owned {
    struct Owned *next;
    void *object;
    void (*release)(void *);
};

void *scene_own(Scene *scene, void *object, void (*release)(void *), WispError *error) {
    if (!object)
        return NULL;
    struct Owned *owned = error_calloc(error, 1, sizeof *owned);
    if (!owned) {
        release(object);
        return NULL;
    }
    *owned = (struct Owned){scene->owned, object, release};
    scene->owned = owned;
    return object;
}

void *scene_calloc(Scene *scene, int64_t count, int64_t size, WispError *error) {
    return scene_own(scene, error_calloc(error, count, size), free, error);
}

const char *scene_copy_text(Scene *scene, const char *text, WispError *error) {
    const size_t bytes = strlen(text) + 1;
    char *copy = scene_calloc(scene, (int64_t)bytes, 1, error);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

void scene_free(Scene *scene) {
    while (scene->owned) {
        struct Owned *owned = scene->owned;
        scene->owned = owned->next;
        owned->release(owned->object);
        free(owned);
    }
}

#include "io/scene/presence.h"

static bool section_is_set(const Key *section, const char *value) {
    bool any = false;
    for (const Key *key = section->keys; key->name; key++) {
        const bool set = key_is_set(key, value + key->offset);
        if (key->required && !set)
            return false;
        any |= set;
    }
    return any;
}

bool key_is_set(const Key *key, const char *value) {
    switch (key->type) {
    case KEY_NUMBER:
    case KEY_VECTOR:
        return !isnan(*(const double *)value);
    case KEY_TEXT:
        return *(const char *const *)value != NULL;
    case KEY_SHAPE:
        return ((const Shape *)value)->kind == (int)key->shape;
    case KEY_LIST:
    case KEY_POINTS:
        return ((const SceneList *)value)->count > 0;
    case KEY_CHOICES:
        return key_bits(key, value) != NO_CHOICES;
    case KEY_SECTION:
        return section_is_set(key, value);
    default:
        return *(const int *)value != SCENE_UNSET;
    }
}

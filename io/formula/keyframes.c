#include "io/formula/keyframes.h"

#include <string.h>

#include "base/text.h"

const char *const ease_names[] = {"linear", "smooth", "step", NULL};

/* Its text and its place follow the keys. */
typedef struct {
    Formula formula;
    Ease ease;
    int count;
    Keyframe keys[];
} Keyframes;

static double evaluate(const Formula *self, const double x[3], double t) {
    const Keyframes *all = (const Keyframes *)self;
    int before = 0;
    (void)x;
    for (int after = all->count; after - before > 1;) {
        const int middle = (before + after) / 2;
        *(all->keys[middle].time <= t ? &before : &after) = middle;
    }
    const Keyframe *key = &all->keys[before];
    if (before == all->count - 1 || t <= key->time || all->ease == EASE_STEP)
        return key->value;
    const double s = (t - key->time) / (key[1].time - key->time);
    return key->value +
           (all->ease == EASE_SMOOTH ? s * s * (3 - 2 * s) : s) * (key[1].value - key->value);
}

Formula *keyframes_new(const Keyframe *keys, int count, Ease ease, const char *place,
                       WispError *error) {
    enum { KEY_TEXT_BYTES = 64 };
    const size_t key_bytes = (size_t)count * sizeof *keys, place_bytes = strlen(place) + 1,
                 text_bytes = KEY_TEXT_BYTES * ((size_t)count + 1);
    Keyframes *all =
        error_calloc(error, 1, (int64_t)(sizeof *all + key_bytes + place_bytes + text_bytes));
    if (!all)
        return NULL;
    char *own_place = (char *)(all->keys + count), *text = own_place + place_bytes, *end = text;
    *all = (Keyframes){
        {evaluate, false, true, text, memcpy(own_place, place, place_bytes), NULL}, ease, count};
    memcpy(all->keys, keys, key_bytes);
    for (int n = 0; n < count; n++, end += strlen(end))
        text_format(end, KEY_TEXT_BYTES, "%s[%s, %s]", n ? ", " : "{keys: [",
                    text_of_number(keys[n].time).text, text_of_number(keys[n].value).text);
    text_format(end, KEY_TEXT_BYTES, "], ease: %s}", ease_names[ease]);
    return &all->formula;
}

#include "render/volume/programs.h"

#include "base/text.h"

static const char *const macros[] = {"SMOKE", "SOLIDS", "PARTICLES", "SLICE", "FLOOR",
                                     "BOX",   "HEAT",   "FLAME",     "DYES",  "EMITS",
                                     "BLUR",  "IS_2D",  "FINE",      "DIRECT"};

/* With no room left, it replaces the oldest. */
static struct Program *find(Programs *p, const char *shaders, int variant) {
    for (int n = 0; n < COUNT_OF(p->kept); n++)
        if (p->kept[n].shaders == shaders && p->kept[n].variant == variant)
            return &p->kept[n];
    struct Program *oldest = &p->kept[p->next];
    p->next = (p->next + 1) % COUNT_OF(p->kept);
    glDeleteProgram(oldest->name);
    *oldest = (struct Program){shaders, variant, 0};
    return oldest;
}

bool programs_use(Programs *p, const char *shaders, int variant, WispError *error) {
    char prelude[400] = "";
    for (int n = 0; n < COUNT_OF(macros); n++)
        text_append(prelude, sizeof prelude, "#define %s %d\n", macros[n], variant >> n & 1);
    return shader_use(&find(p, shaders, variant)->name, "fullscreen", prelude, shaders, error);
}

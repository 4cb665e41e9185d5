/* Keyboard and mouse events, as plain data. */
#ifndef WISP_RENDER_UI_INPUT_H
#define WISP_RENDER_UI_INPUT_H

#include <stdbool.h>

typedef enum {
    INPUT_KEY,
    INPUT_PRESS,
    INPUT_MOVE,
    INPUT_RELEASE,
    INPUT_WHEEL,
    INPUT_EXPOSE /* the window must be drawn again */
} InputKind;

/* Keys are their lower-case characters, or these. */
enum { KEY_QUIT = -16, KEY_LEFT, KEY_RIGHT, KEY_UP, KEY_DOWN, KEY_HOME, KEY_END };

enum { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE };

typedef struct {
    InputKind kind;
    int code; /* the key or the button */
    bool shift, control;
    float at[2];  /* the pointer, from −1 to 1, rightward and upward */
    float aspect; /* the window's width over its height */
    double steps; /* of the wheel */
} Input;

#endif

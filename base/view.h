/* The plain data for rendering: a scene's `view` settings, and the channels of a simulation. */
#ifndef WISP_BASE_VIEW_H
#define WISP_BASE_VIEW_H

#include <stdbool.h>
#include <stddef.h>

/* The data that can be rendered, always as floats. A field is [nz][ny][nx], at the cell centres. */
typedef enum {
    WISP_SHOW_DENSITY,
    WISP_SHOW_TEMPERATURE,
    WISP_SHOW_SPEED,
    WISP_SHOW_VORTICITY, /* its magnitude; in 2D, its z component */
    WISP_SHOW_PRESSURE,
    WISP_SHOW_PARTICLES, /* [count][3], in cells from the lowest corner; NaN where not in use */
    WISP_CHANNEL_COUNT,
    WISP_SHOW_VELOCITY = 64 /* [nz][ny][nx][3], and only to the host; past the named scalars */
} WispChannel;

/* The least and the greatest value of a field. */
typedef struct {
    float low, high;
} WispSpan;

enum { WISP_SCENERY_FAR = 6 }; /* distances to obstacles are clamped to this many cells */

/* An OpenGL buffer that an engine writes into directly, with no copy through the host. */
typedef struct WispGlBuffer WispGlBuffer;

/* The destination of a read: the buffer `shared` if it is set, and otherwise `host`. */
typedef struct {
    float *host;
    WispGlBuffer *shared;
    size_t bytes;
} WispTarget;

/* A capsule, or a sphere if its ends coincide, inside which the fluid's velocity is imposed. */
typedef struct {
    double from[3], to[3], radius; /* m */
    double velocity[3];            /* m/s */
    double density;                /* if above 0, it is imposed there too */
} WispStir;

enum {
    WISP_LAYER_SMOKE = 1,
    WISP_LAYER_OBSTACLES = 2,
    WISP_LAYER_PARTICLES = 4,
    WISP_LAYER_SLICE = 8,
    WISP_LAYER_FLOOR = 16,
    WISP_LAYER_BOX = 32
};

typedef enum { WISP_COLORS_EMBER, WISP_COLORS_SEA, WISP_COLORS_ICE, WISP_COLORS_SIGNED } WispColors;

/* The values at the ends of a colour map. NaN, or −1 for the map, leaves the choice to the data. */
typedef struct {
    double low, high;
    int colors; /* WispColors */
} WispColorScale;

typedef enum { WISP_TONE_FILM, WISP_TONE_LINEAR } WispTone;

typedef enum { WISP_QUALITY_DRAFT, WISP_QUALITY_NORMAL, WISP_QUALITY_BEST } WispQuality;

typedef struct {
    double yaw, pitch, zoom, target[3], fov, spin;
} WispCamera;

/* A number of a scene, as a slider shows it. */
typedef struct {
    char key[72]; /* a path, such as "emitters.0.rate" */
    char unit[16];
    double value;     /* NaN if it is left for the viewer to choose */
    double low, high; /* of the values that are allowed; they may be infinite */
    bool is_position; /* along the axis that ends its key */
} WispNumber;

/* A scene's `view` block, in the scene's units; colours are sRGB. A setting that is left for the
 * viewer to choose is NaN, or −1 for an enum. */
typedef struct {
    int layers;
    WispCamera camera;
    struct {
        double direction[3], color[3], strength, ambient;
    } light;
    struct {
        double color[3], extinction, fade, tint[3], glow, hot, anisotropy;
    } smoke;
    struct {
        double brightness, kelvin, exponent, light;
    } flame;
    struct {
        double color[3];
    } obstacles;
    struct {
        double near[3], far[3], brightness;
    } particles;
    struct {
        int field; /* WispChannel */
        int axis;
        double at, low, high;
        int colors; /* WispColors */
    } slice;
    double background[3], exposure, bloom, shutter;
    int quality; /* WispQuality */
    int tone;    /* WispTone */
    int scalar;  /* from 1, the named scalar that is drawn in place of the density */
    /* These follow from the scene. A channel holds its scalar less the ambient value. */
    char scalar_name[40], scalar_unit[24];
    double ambient[2];              /* of that scalar or the density, and of the temperature */
    int flame_channel, dye_channel; /* the flame's, and the first of three; or 0 */
    double burn_rate;
    double burn_heat; /* by which a unit of fuel warms the gas that it becomes */
    double fps;
    int open_sides;         /* a bit for each, from the low side of x */
    bool camera_moves;      /* by keyframes or a formula */
    WispCamera camera_rate; /* the change of each of its values in a second */
} WispView;

#endif

#include "render/volume/colormap.h"

#include <math.h>
#include <stdbool.h>

#include "base/text.h"
#include "base/view_names.h"

float srgb_to_linear(double encoded) {
    return (float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4));
}

float linear_to_srgb(double light) {
    const double x = fmin(fmax(light, 0), 1);
    return (float)(x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055);
}

/* A path through Oklab (Ottosson, "A perceptual color space for image processing", 2020): the
 * lightness and the hue in degrees at its ends, and the chroma at five even steps. */
typedef struct {
    double lightness[2], hue[2], chroma[5];
} Ramp;

static const Ramp ramps[] = {
    [WISP_COLORS_EMBER] = {{0.14, 0.97}, {-85, 105}, {0.03, 0.14, 0.18, 0.16, 0.09}},
    [WISP_COLORS_SEA] = {{0.2, 0.94}, {300, 105}, {0.07, 0.1, 0.085, 0.14, 0.17}},
    [WISP_COLORS_ICE] = {{0.15, 0.985}, {275, 200}, {0.025, 0.075, 0.095, 0.075, 0.005}},
    [WISP_COLORS_SIGNED] = {{0.18, 0.92}, {5, 90}, {0, 0.11, 0.16, 0.15, 0.09}}};
static const Ramp below_zero = {{0.18, 0.92}, {285, 205}, {0, 0.11, 0.13, 0.12, 0.07}};

static double mix(const double ends[2], double share) {
    return ends[0] + share * (ends[1] - ends[0]);
}

static void ramp_at(const Ramp *ramp, double place, float rgb[3]) {
    const int step = (int)fmin(4 * place, 3);
    const double L = mix(ramp->lightness, place), hue = mix(ramp->hue, place) * M_PI / 180;
    const double chroma = mix(ramp->chroma + step, 4 * place - step);
    const double a = chroma * cos(hue), b = chroma * sin(hue);
    const double l = pow(L + 0.3963377774 * a + 0.2158037573 * b, 3),
                 m = pow(L - 0.1055613458 * a - 0.0638541728 * b, 3),
                 s = pow(L - 0.0894841775 * a - 1.2914855480 * b, 3);
    rgb[0] = linear_to_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s);
    rgb[1] = linear_to_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s);
    rgb[2] = linear_to_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

void colormap_sample(WispColors map, double place, float rgb[3]) {
    if (map == WISP_COLORS_SIGNED)
        ramp_at(place < 0.5 ? &below_zero : &ramps[map], fabs(2 * place - 1), rgb);
    else
        ramp_at(&ramps[map], place, rgb);
}

/* Rounds up to a round number, with 1% of slack for rounding errors. */
static double rounded_up(double x) {
    static const double rounds[] = {1, 1.5, 2, 3, 4, 6, 8, 10};
    if (!(x > 1e-30 && x < 1e37))
        return 1;
    const double decade = pow(10, floor(log10(x)));
    int n = 0;
    while (rounds[n] * decade < 0.99 * x)
        n++;
    return rounds[n] * decade;
}

static WispColors default_colormap(int field) {
    return field == WISP_SHOW_DENSITY                                ? WISP_COLORS_ICE
           : field == WISP_SHOW_SPEED || field == WISP_SHOW_PRESSURE ? WISP_COLORS_SEA
                                                                     : WISP_COLORS_EMBER;
}

static void name_legend(Legend *legend, const WispView *view) {
    static const char *const units[] = {"", "K", "m/s", "1/s", "m²/s²"};
    const char *unit =
        legend->field == WISP_SHOW_DENSITY ? view->scalar_unit : units[legend->field];
    text_format(legend->name, sizeof legend->name, *unit ? "%s (%s)" : "%s", slice_name(view),
                unit);
}

Legend colormap_legend(const WispView *view, WispSpan values, const Legend *before) {
    const double peak = fmax(-(double)values.low, (double)values.high);
    const bool same = before->field == view->slice.field && before->high > before->low;
    const bool is_signed = (same && before->low < 0) || (double)values.low < -0.1 * peak;
    const bool suits = same && peak <= before->high && peak > before->high / 3;
    const double reach = suits ? before->high : rounded_up(peak);
    const double ambient =
        view->slice.field <= WISP_SHOW_TEMPERATURE ? view->ambient[view->slice.field] : 0;
    Legend legend = {view->slice.field,          0,       view->slice.low - ambient,
                     view->slice.high - ambient, ambient, ""};
    name_legend(&legend, view);
    if (isnan(legend.high))
        legend.high = legend.low >= reach ? legend.low + reach : reach;
    if (isnan(legend.low))
        legend.low = legend.high <= 0 ? legend.high - reach : is_signed ? -legend.high : 0;
    legend.map = view->slice.colors >= 0      ? (WispColors)view->slice.colors
                 : legend.low == -legend.high ? WISP_COLORS_SIGNED
                                              : default_colormap(legend.field);
    return legend;
}

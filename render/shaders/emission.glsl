// The light of flames and of hot smoke: that of a black body.
uniform float ambient_kelvin, kelvin_per_unit;
uniform float flame_brightness, glow, exponent;

// The colour of Planck's law in linear sRGB, at a luminance of 1. Krystek's fit (1985) gives its
// CIE 1960 chromaticity. Below 1,900 K that is outside sRGB's gamut, and blue is clipped.
vec3 planck_color(float kelvin) {
    vec3 powers = vec3(1.0, kelvin, kelvin * kelvin);
    float u = dot(powers, vec3(0.860117757, 1.54118254e-4, 1.28641212e-7)) /
              dot(powers, vec3(1.0, 8.42420235e-4, 7.08145163e-7));
    float v = dot(powers, vec3(0.317398726, 4.22806245e-5, 4.20481691e-8)) /
              dot(powers, vec3(1.0, -2.89741816e-5, 1.61456053e-7));
    vec3 xyz = vec3(1.5 * u, v, 2.0 - 0.5 * u - 5.0 * v) / v;
    return max(xyz * mat3(3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.2040, 1.0570),
               0.0);
}

// The brightness is 1 at 2,000 K. With an exponent of 4 it follows the whole radiated power, and with
// 12 about its visible part. It ends at the Draper point, below which a body shows no glow.
vec3 black_body(float kelvin) {
    return pow(kelvin / 2000.0, exponent) * smoothstep(800.0, 1400.0, kelvin) * planck_color(kelvin);
}

// Radiance per length.
vec3 emission(Medium m) {
#if EMITS
    float kelvin = HEAT == 1 ? ambient_kelvin + kelvin_per_unit * m.heat : 2000.0;
    return (flame_brightness * m.fuel + glow * m.sigma) * black_body(clamp(kelvin, 800.0, 2e4));
#else
    return vec3(0.0);
#endif
}

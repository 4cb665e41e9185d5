// One layer of the coefficients of a cubic B-spline through the medium: c = f − ∇²f h²/6. Each face
// takes at most a sixth of the smaller of its two values, so c is never negative and keeps f's sum.
// A texel holds σ, the burning fuel, the heat, and a measure that is 0 where nothing is near.
uniform float layer; // 0 … 1
uniform float heat_scale;

out vec4 coefficients;

vec3 values_at(ivec3 cell) {
    cell = clamp(cell, ivec3(0), textureSize(density, 0) - 1);
    vec3 f = vec3(extinction * texelFetch(density, cell, 0).r, 0.0, 0.0);
#if FLAME
    f.y = inverse_burn_rate * texelFetch(flame, cell, 0).r;
#endif
#if HEAT
    f.z = heat_scale * texelFetch(temperature, cell, 0).r;
#endif
    return clamp(f, 0.0, 3e4); // twice that fits a half float
}

void main() {
    vec3 cells = vec3(textureSize(density, 0)), at = vec3(screen * 0.5 + 0.5, layer);
    coefficients = vec4(0.0);
    if (any(lessThan(at * size, smoke_low)) || any(greaterThan(at * size, smoke_high)))
        return;
    ivec3 cell = ivec3(at * cells);
    vec3 f = values_at(cell), c = f, most = f;
    for (int face = 0; face < 6; face++) {
        vec3 g = values_at(cell + (2 * (face & 1) - 1) * ivec3(equal(ivec3(face >> 1), ivec3(0, 1, 2))));
        c += clamp(f - g, -f, g) / 6.0;
        most = max(most, g);
    }
    coefficients = vec4(c, min(most.x + 30.0 * most.y, 6e4));
}

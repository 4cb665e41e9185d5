/* The law of the wall, which gives the friction and the heat flux of a boundary layer that is
 * thinner than a cell. For kernels and host. Everything is in SI units. */
#ifndef WISP_PHYSICS_TURBULENCE_WALL_LAW_H
#define WISP_PHYSICS_TURBULENCE_WALL_LAW_H

#include "engine/real.h"

/* The flow along a wall, at a height above it. */
typedef struct {
    Real speed, height, viscosity;
    Real roughness; /* the equivalent sand-grain height */
} WallFlow;

INLINE WallFlow wall_flow(Real speed, Real height, Real viscosity, Real roughness) {
    const WallFlow flow = {speed, height, viscosity, roughness};
    return flow;
}

/* u⁺ = ln(y⁺)/0.41 + 5.2, for a friction velocity u. Roughness adds to the viscosity in y⁺, which
 * shifts the law as Colebrook's formula does. */
INLINE Real log_law(WallFlow w, Real u) {
    const Real y = w.height * u / real_max(w.viscosity + (Real)0.26 * w.roughness * u, REAL_MIN);
    return real_log((Real)1.5 + (Real)8.43 * y) / (Real)0.41;
}

/* u_τ by that law, or 0 if the height is within the viscous sublayer. Launder and Spalding, Comput.
 * Methods Appl. Mech. Eng. 3 (1974). Each round leaves a sixth of the error. */
INLINE Real friction_velocity(WallFlow w) {
    if (!(w.speed > 0) || w.viscosity + w.roughness == 0)
        return 0;
    const Real laminar = real_sqrt(w.viscosity * w.speed / w.height);
    Real u = real_max(w.speed / 16, laminar);
    for (int round = 0; round < 3; round++)
        u = real_max(w.speed / log_law(w, u), laminar);
    return u > laminar ? u : 0;
}

/* A scalar's profile above the sublayer is T⁺ = 0.85 (u⁺ + P). This is P, by Jayatilleke, Prog.
 * Heat Mass Transfer 1 (1969). */
INLINE Real sublayer_resistance(Real prandtl) {
    const Real ratio = prandtl / (Real)0.85;
    return (Real)9.24 * (real_sqrt(ratio * real_sqrt(ratio)) - 1) *
           (1 + (Real)0.28 * real_exp((Real)-0.007 * ratio));
}

/* The diffusivity that gives the wall's flux across that height, for a friction velocity u. */
INLINE Real wall_diffusivity(WallFlow w, Real u, Real diffusivity, Real resistance) {
    const Real speed = log_law(w, u), height = w.height;
    if (!(height * u > w.viscosity * speed))
        return diffusivity;
    return real_max(diffusivity,
                    height * u / ((Real)0.85 * real_max(speed + resistance, speed / 2)));
}

#endif

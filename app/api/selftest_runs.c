#include "app/api/selftest_runs.h"

#include <math.h>

#include "base/text.h"

#define FOUR_STEPS "time: {fps: 20, frames: 4, steps_per_frame: 1}\n"
static const double END = 0.2;

/* A density of cos kx sin ly cos mz decays at the rate 3, and is too slight to be moved. Its
 * buoyancy, less the gradient of the pressure, adds up to this velocity. */
static void convection(const double x[3], double *density, double velocity[3]) {
    const double k = M_PI / 17, l = M_PI / 31, m = M_PI / 13;
    const double gain = 1e-3 * (1 - exp(-3 * END)) / 3 / (k * k + l * l + m * m);
    const double cx = cos(k * x[0]), cy = cos(l * x[1]), cz = cos(m * x[2]), sy = sin(l * x[1]);
    *density = exp(-3 * END) * cx * sy * cz;
    velocity[0] = -gain * k * l * sin(k * x[0]) * cy * cz;
    velocity[1] = gain * (k * k + m * m) * cx * sy * cz;
    velocity[2] = -gain * m * l * cx * cy * sin(m * x[2]);
}

/* The Taylor–Green vortex and its stream function are steady in the frame of a uniform stream. */
static void carried_vortex(const double x[3], double *density, double velocity[3]) {
    const double p = x[0] - 2 * END, q = x[1] - END;
    *density = sin(p) * sin(q);
    velocity[0] = 2 + sin(p) * cos(q);
    velocity[1] = 1 - cos(p) * sin(q);
    velocity[2] = 0;
}

/* Potential flow keeps 2 (1 − φ) / (2 + φ) of a stream's energy, where spheres in a lattice fill
 * the share φ. Maxwell, A Treatise on Electricity and Magnetism (1873), §314. */
#define SPHERE_SHARE (4 * M_PI / 3 * 6 * 6 * 6 / (19 * 19 * 19))

#define PLANE_WAVE FOUR_STEPS "model: schroedinger\ndomain: {resolution: 9}\n"

const Run selftest_runs[] = {
    {"smoke: an emitter's rate, against r V t",
     FOUR_STEPS "domain: {resolution: 16}\n"
                "emitters: [{box: {min: [0, 0, 0], max: [0.5, 0.25, 1]}, rate: 2}]",
     .smoke = 2 * 0.125 * 0.2},
    {"smoke: a stream through open sides is kept",
     FOUR_STEPS "domain: {size: [1, 0.5], resolution: 18, boundary: {left: open, right: open}}\n"
                "initial: {velocity: [3, 0]}\nsolver: {tolerance: 1e-12}",
     .energy = 3 * 3 / 2.0},
    {"smoke: buoyancy, against linear theory",
     FOUR_STEPS
     "domain: {size: [17, 31, 13], resolution: 31, boundary: slip}\n"
     "fluid: {buoyancy: {density: 1e-3}, decay: {density: 3}}\nsolver: {tolerance: 1e-12}\n"
     "initial: {density: cos(pi*x/17)*sin(pi*y/31)*cos(pi*z/13)}",
     .solution = convection, .truncation_error = 0.01},
    {"smoke: a stream carries a vortex",
     FOUR_STEPS "domain: {size: [2*pi, 2*pi], resolution: 67, boundary: periodic}\n"
                "solver: {tolerance: 1e-12}\ninitial: {density: sin(x)*sin(y),\n"
                "          velocity: [2 + sin(x)*cos(y), 1 - cos(x)*sin(y)]}",
     .solution = carried_vortex, .truncation_error = 0.01},
    {"smoke: a fan moves all the air in a duct",
     FOUR_STEPS "domain: {size: [40, 9], resolution: 40, boundary: {left: open, right: open}}\n"
                "solver: {tolerance: 1e-12}\n"
                "emitters: [{box: {min: [10, 0], max: [14, 9]}, velocity: [5, 0]}]",
     .energy = 5 * 5 / 2.0, .truncation_error = 1e-4}, /* a fan yields a little to the pressure */
    {"smoke: potential flow round a sphere",
     FOUR_STEPS "domain: {size: [19, 19, 19], resolution: 19, boundary: periodic}\n"
                "solver: {tolerance: 1e-12}\ninitial: {velocity: [2, 0, 0]}\n"
                "obstacles: [{sphere: {center: [9.2, 9.1, 9.3], radius: 6}}]",
     .energy = 2 * 2 * (1 - SPHERE_SHARE) / (2 + SPHERE_SHARE), .truncation_error = 0.01},
    {"smoke: fluxes keep it beside a paddle",
     FOUR_STEPS
     "domain: {size: [21, 13, 9], resolution: 21, boundary: wall}\n"
     "fluid: {viscosity: 9, diffusivity: {density: 5}}\n"
     "solver: {tolerance: 1e-12, advection: conservative}\ninitial: {density: x < 7}\n"
     "obstacles: [{box: {min: [8.2, 5.9, 2.2], max: [15.3, 7.3, 7.1]}, rotate: {degrees: 20*t}}]",
     .smoke = 7 * 13 * 9},
    {"Schroedinger: a plane wave keeps its energy",
     PLANE_WAVE "initial: {velocity: [0, 0.4*pi, 0]}", .energy = 0.08 * M_PI * M_PI},
    {"Schroedinger: a box-wide jet carries tracers",
     PLANE_WAVE "emitters: [{box: {min: [-1, -1, -1], max: [2, 2, 2]}, velocity: [0.2*pi, 0, 0]}]\n"
                "particles: {count: 99, region: {sphere: {center: [0.4, 0.5, 0.5], radius: 0.2}}}",
     .drift = 0.2 * M_PI * 0.2},
    {"smoke: a 3D plume, against cpu f64",
     .scene = FOUR_STEPS
     "domain: {size: [17, 31, 13], resolution: 31, boundary: {top: open}}\n"
     "fluid: {buoyancy: {density: -9, temperature: 99}, decay: {temperature: 1}}\n"
     "solver: {tolerance: 1e-12}\n"
     "emitters: [{sphere: {center: [8.2, 7.1, 6.3], radius: 4}, rate: 9, temperature: 1}]"},
    {"smoke: a confined 2D jet, against cpu f64",
     .scene = FOUR_STEPS "domain: {size: [67, 40], resolution: 67}\nfluid: {vorticity: 0.5}\n"
                         "solver: {tolerance: 1e-12, advection: semi-lagrangian}\n"
                         "emitters: [{sphere: {center: [20.3, 19.1], radius: 6}, density: 1,\n"
                         "            velocity: [30, 7]}]"},
    {"smoke: traces round a sphere, against cpu f64",
     .scene =
         FOUR_STEPS "domain: {size: [21, 13, 9], resolution: 21, boundary: periodic}\n"
                    "solver: {tolerance: 1e-12}\ninitial: {velocity: [30, 3, 1], density: x*y}\n"
                    "obstacles: [{sphere: {center: [9.2, 6.1, 4.3], radius: 3.3}}]"},
    {"Schroedinger: jet and tracers, against cpu f64",
     .scene = FOUR_STEPS
     "model: schroedinger\ndomain: {size: [21, 13, 10], resolution: 21}\nfluid: {hbar: 9}\n"
     "emitters: [{sphere: {center: [8.2, 6.1, 5.3], radius: 3}, velocity: [8, 2, 0]}]\n"
     "particles: {count: 5000, region: {box: {min: [0, 0, 0], max: [21, 13, 10]}}}"}};

static bool has_answer(const Run *run) {
    return run->smoke != 0 || run->energy != 0 || run->solution || run->drift != 0;
}

int selftest_run_count(bool with_comparisons) {
    int count = 0;
    for (int n = 0; n < COUNT_OF(selftest_runs); n++)
        count += with_comparisons || has_answer(&selftest_runs[n]);
    return count;
}

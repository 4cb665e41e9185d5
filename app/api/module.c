/* Compiled once for each variant, to make its module. */
#include "app/selftest/trial.h"
#include "engine/bandwidth.h"
#include "engine/gl.h"
#include "engine/host_lock.h"
#include "engine/host_tasks.h"
#include "engine/ranks.h"
#include "engine/runtime/algebra.h"
#include "engine/runtime/kernel.h"
#include "physics/obstacles/render_sdf.h"
#include "physics/simulation.h"
#include "solvers/driver/linear_system.h"
#include "solvers/driver/spectrum.h"
#include "solvers/resident/system.h"

#include "app/api/module.h"

__attribute__((visibility("default"))) const Module wisp_module = {
    .version = MODULE_VERSION,
    .engine_device_count = engine_device_count,
    .engine_create = engine_create,
    .engine_describe = engine_describe,
    .engine_use_unified_memory = engine_use_unified_memory,
    .engine_join = engine_join,
    .engine_leave = engine_leave,
    .engine_destroy = engine_destroy,
    .engine_interrupt = engine_interrupt,
    .engine_log = engine_log,
    .host_tasks_limit = host_tasks_limit,
    .host_lock_share = host_lock_share,
    .engine_bandwidth = engine_bandwidth,
    .check_count = check_count,
    .check_report = check_report,
    .runtime_create = runtime_create,
    .runtime_destroy = runtime_destroy,
    .runtime_describe = runtime_describe,
    .runtime_allocate = runtime_allocate,
    .runtime_free = runtime_free,
    .runtime_trim = runtime_trim,
    .runtime_upload = runtime_upload,
    .runtime_download = runtime_download,
    .runtime_synchronize = runtime_synchronize,
    .runtime_recover = runtime_recover,
    .runtime_compile = runtime_compile,
    .runtime_launch = runtime_launch,
    .runtime_multiply = runtime_multiply,
    .runtime_transform = runtime_transform,
    .resident_solve = resident_solve,
    .spectrum_of_operator = spectrum_of_operator,
    .spectrum_of_matrix = spectrum_of_matrix,
    .spectrum_of_random = spectrum_of_random,
    .linear_system_create = linear_system_create,
    .linear_system_solve = linear_system_solve,
    .linear_system_destroy = linear_system_destroy,
    .simulation_fits = simulation_fits,
    .simulation_create = simulation_create,
    .simulation_advance_for = simulation_advance_for,
    .simulation_diagnose = simulation_diagnose,
    .simulation_read_statistic = simulation_read_statistic,
    .simulation_set_scene = simulation_set_scene,
    .simulation_locate = simulation_locate,
    .simulation_divergence_rate = simulation_divergence_rate,
    .simulation_read = simulation_read,
    .simulation_read_output = simulation_read_output,
    .simulation_write = simulation_write,
    .simulation_read_array = simulation_read_array,
    .simulation_write_array = simulation_write_array,
    .simulation_add_force = simulation_add_force,
    .simulation_read_particles = simulation_read_particles,
    .simulation_show = simulation_show,
    .simulation_stir = simulation_stir,
    .simulation_serialize = simulation_serialize,
    .simulation_progress = simulation_progress,
    .simulation_diffusion_misses = simulation_diffusion_misses,
    .simulation_destroy = simulation_destroy,
    .render_sdf_create = render_sdf_create,
    .render_sdf_read = render_sdf_read,
    .render_sdf_place = render_sdf_place,
    .render_sdf_destroy = render_sdf_destroy,
    .gl_buffer_offered = gl_buffer_offered,
    .gl_buffer_share = gl_buffer_share,
    .gl_buffer_release = gl_buffer_release,
};

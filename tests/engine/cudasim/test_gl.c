/* Writing into OpenGL's buffers, in a context with no surface. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include "engine/cuda/gpu.h"
#include "physics/obstacles/render_sdf.h"
#include "physics/simulation.h"
#include "tests/engine/cudasim/cudasim.h"
#include "tests/engine/cudasim/death.h"

enum { CELLS = 7 * 5, PARTICLES = 50, MOST = 3 * PARTICLES };

static EGLDisplay display;

/* The context lasts as long as the program. */
static GLuint new_buffer(size_t bytes) {
    if (!display) {
        display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
        assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                   eglCreateContext(display, NULL, EGL_NO_CONTEXT, NULL)));
    }
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_COPY);
    return name;
}

static WispTarget shared_floats(Engine *e, size_t count) {
    const size_t bytes = count * sizeof(float);
    const WispTarget to = {NULL, gl_buffer_share(e, new_buffer(bytes), &(WispError){0}), bytes};
    assert_non_null(to.shared);
    return to;
}

static void assert_buffer_holds(const float *wanted, size_t bytes) {
    float got[MOST];
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)bytes, got);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_memory_equal(got, wanted, bytes);
}

static const Scene *small_scene(void) {
    return scene_from(
        "{domain: {size: [7, 5], resolution: 7}, initial: {density: x, temperature: y}, obstacles: "
        "[{sphere: {center: [3, 2], radius: 1}, offset: [t, 0]}], particles: {count: %d, region: "
        "{box: {min: [0, 0], max: [7, 5]}}}}",
        PARTICLES);
}

static void a_channel_reaches_its_buffer_with_no_download_but_its_span(void **state) {
    Engine *e = ((Trial *)*state)->e;
    WispError error = {0};
    Simulation *s = simulation_create(e, small_scene(), &error);
    assert_true(simulation_advance(s, &error));
    for (WispChannel channel = 0; channel < WISP_CHANNEL_COUNT; channel++) {
        const bool is_field = channel != WISP_SHOW_PARTICLES;
        const WispTarget to = shared_floats(e, is_field ? CELLS : 3 * PARTICLES);
        float wanted[MOST];
        WispSpan spans[2];
        assert_true(
            simulation_show(s, channel, (WispTarget){wanted, NULL, to.bytes}, &spans[0], &error));
        const CudasimCounts before = cudasim_counts();
        assert_true(simulation_show(s, channel, to, NULL, &error));
        assert_int_equal(SPENT(downloads), 0);
        assert_int_equal(SPENT(waits), 1); /* for the buffer to be whole */
        assert_buffer_holds(wanted, to.bytes);
        assert_true(simulation_show(s, channel, to, &spans[1], &error));
        assert_int_equal(SPENT(downloads), is_field);
        assert_int_equal(SPENT(allocations), 0);
        assert_memory_equal(&spans[0], &spans[1], sizeof *spans);
        gl_buffer_release(e, to.shared);
    }
    simulation_destroy(s);
}

static void scenery_reaches_its_buffer_whole_each_time(void **state) {
    Engine *e = ((Trial *)*state)->e;
    WispError error = {0};
    RenderSdf *s = render_sdf_create(e, small_scene(), 2, &error);
    const WispTarget to = shared_floats(e, 4 * CELLS);
    for (int t = 0; t < 2; t++) {
        const CudasimCounts before = cudasim_counts();
        assert_true(render_sdf_read(s, t, to, &error));
        assert_int_equal(SPENT(downloads), 0);
        float wanted[MOST];
        assert_true(render_sdf_read(s, t, (WispTarget){wanted, NULL, to.bytes}, &error));
        assert_buffer_holds(wanted, to.bytes);
    }
    gl_buffer_release(e, to.shared);
    render_sdf_destroy(s);
}

static void a_wrong_buffer_is_an_error_that_passes(void **state) {
    Engine *e = ((Trial *)*state)->e, *other = another_engine(0);
    WispError small = {0}, foreign = {0}, absent = {0};
    Simulation *s = simulation_create(e, small_scene(), &small);
    WispTarget to = shared_floats(e, CELLS - 1);
    to.bytes += sizeof(float);
    assert_false(simulation_show(s, WISP_SHOW_DENSITY, to, NULL, &small));
    assert_string_equal(small.message, "the OpenGL buffer has 136 bytes, and 140 are needed");
    gl_buffer_release(e, to.shared);
    to = shared_floats(other, CELLS);
    assert_false(simulation_show(s, WISP_SHOW_DENSITY, to, NULL, &foreign));
    assert_contains(foreign.message, "another engine");
    gl_buffer_release(other, to.shared);
    assert_null(gl_buffer_share(e, 9999, &absent));
    assert_int_equal(absent.status, WISP_UNAVAILABLE);
    assert_true(simulation_advance(s, &(WispError){0}));
    simulation_destroy(s);
}

/* Gives the name of the call that failed; empty if there were not that many. */
static const char *show_failing(const Scene *scene, GLuint name, long call) {
    WispError error = {0};
    Engine *e = engine_create(0, 0, &error);
    RenderSdf *s = render_sdf_create(e, scene, 1, &error);
    cudaGetLastError();
    cudasim_fail_call(cudasim_counts().calls + call);
    const WispTarget to = {NULL, gl_buffer_share(e, name, &error), CELLS * sizeof(float)};
    const bool is_read = to.shared && render_sdf_read(s, 0, to, &error);
    const char *failed = cudasim_failed_call();
    cudasim_fail_call(0);
    assert_int_equal(is_read, !*failed);
    if (strstr(failed, "Register") || strstr(failed, "Map")) {
        assert_int_equal(error.status, WISP_UNAVAILABLE);
        assert_true(engine_ok(e) && cudaGetLastError() == cudaSuccess);
    }
    if (to.shared)
        gl_buffer_release(e, to.shared);
    render_sdf_destroy(s);
    engine_destroy(e);
    return failed;
}

static void no_failure_is_lost_and_no_refusal_sticks(void **state) {
    (void)state;
    const Scene *scene = small_scene();
    const GLuint name = new_buffer(CELLS * sizeof(float));
    const CudasimCounts before = cudasim_counts();
    int of_graphics = 0;
    const char *failed;
    for (long call = 1; *(failed = show_failing(scene, name, call)); call++)
        of_graphics += strstr(failed, "Graphics") != NULL;
    assert_int_equal(of_graphics, 4);
    assert_int_equal(SPENT(alive), 0);
}

static WispGlBuffer *misused;
static Array mapping;

static void map(Engine *e, Array x) {
    (void)x;
    gl_buffer_map(e, misused, &mapping, &(WispError){0});
}

static void unmap(Engine *e, Array x) {
    (void)x;
    gl_buffer_unmap(e, misused);
}

static void release(Engine *e, Array x) {
    (void)x;
    gl_buffer_release(e, misused);
}

static void write_into(Engine *e, Array x) {
    (void)x;
    array_clear(e, mapping);
}

static void misuse_is_refused(void **state) {
    Trial *t = *state;
    misused = shared_floats(t->e, 1).shared;
    map(t->e, mapping);
    assert_contains(death_of(map, t).said, "MapResources: it is still mapped");
    assert_contains(death_of(release, t).said, "UnregisterResource: it is still mapped");
    unmap(t->e, mapping);
    assert_contains(death_of(write_into, t).said, "not to this device's memory");
    assert_contains(death_of(unmap, t).said, "UnmapResources: it is not mapped");
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    assert_contains(death_of(map, t).said, "no OpenGL context is current");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    release(t->e, mapping);
}

TEST_GROUP(gl, TEST(a_channel_reaches_its_buffer_with_no_download_but_its_span),
           TEST(scenery_reaches_its_buffer_whole_each_time),
           TEST(a_wrong_buffer_is_an_error_that_passes),
           TEST(no_failure_is_lost_and_no_refusal_sticks), TEST(misuse_is_refused))

#include "render/export/offscreen.h"

#include <epoxy/egl.h>

static bool open_on(Offscreen *o, EGLenum platform, void *device) {
    static const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION,
                                  3,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  3,
                                  EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                  EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    eglBindAPI(EGL_OPENGL_API);
    *o = (Offscreen){display, eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core)};
    if (o->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, o->context))
        return true;
    offscreen_close(o);
    return false;
}

static bool has_extension(const char *extension) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, extension);
}

/* NVIDIA's driver is reached only as a device. Mesa lists its software device last. */
static bool open_on_a_device(Offscreen *o) {
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (has_extension("EGL_EXT_platform_device"))
        eglQueryDevicesEXT(16, devices, &count);
    for (int n = 0; n < count; n++)
        if (open_on(o, EGL_PLATFORM_DEVICE_EXT, devices[n]))
            return true;
    return false;
}

bool offscreen_open(Offscreen *o, WispError *error) {
    *o = (Offscreen){0};
    return (epoxy_has_egl() &&
            (open_on_a_device(o) || (has_extension("EGL_MESA_platform_surfaceless") &&
                                     open_on(o, EGL_PLATFORM_SURFACELESS_MESA, NULL)))) ||
           error_set(error, WISP_UNAVAILABLE,
                     "EGL offers no OpenGL 3.3 here; Mesa's works with no GPU (Debian: libegl1 and "
                     "libgl1-mesa-dri)");
}

void offscreen_close(Offscreen *o) {
    if (o->display) {
        eglMakeCurrent(o->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglTerminate(o->display);
    }
    *o = (Offscreen){0};
}

#include "glsl/glx.h"

#include <epoxy/glx.h>
#include <stdlib.h>

#include "core/base/library.h"

struct txf_glx {
    struct xlib {
        Display *(*OpenDisplay)(const char *name);
        int (*CloseDisplay)(Display *display);
        XErrorHandler (*SetErrorHandler)(XErrorHandler handler);
        int (*Sync)(Display *display, Bool discard);
        int (*Free)(void *memory);
    } x;
    Display *display;
    GLXPbuffer surface; // nothing is drawn to it, but GLX 1.3 requires one
    GLXContext context;
};

#define SYMBOL(name) \
    { "X" #name, offsetof(struct xlib, name) }

// Xlib's own handler would end the process.
static int ignore(Display *display, XErrorEvent *event) { return 0; }

// An X server with no desktop resets when its last client leaves, and drops those that are still connecting.
// The next connection waits until the reset is over.
static Display *open_display(struct xlib *x) {
    static const txf_symbol symbols[] = {SYMBOL(OpenDisplay), SYMBOL(CloseDisplay), SYMBOL(SetErrorHandler),
                                         SYMBOL(Sync),        SYMBOL(Free),         {0}};
    if (!getenv("DISPLAY") ||
        !txf_library_load((const char *[]){"libX11.so.6", NULL}, symbols, x, "", &(txf_error){0}))
        return NULL;
    Display *display = x->OpenDisplay(NULL);
    return display ? display : x->OpenDisplay(NULL);
}

int txf_glx_screens(void) {
    struct xlib x;
    Display *display = open_display(&x);
    int count = display ? ScreenCount(display) : 0;
    if (display) x.CloseDisplay(display);
    return count;
}

static bool create_context(txf_glx *glx, int screen) {
    int count = 0;
    GLXFBConfig *configs =
        glXChooseFBConfig(glx->display, screen, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &count);
    if (!configs) return false;
    glx->surface =
        glXCreatePbuffer(glx->display, *configs, (int[]){GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None});
    glx->context = glXCreateNewContext(glx->display, *configs, GLX_RGBA_TYPE, NULL, True);
    glx->x.Free((void *)configs);
    // An indirect context would send every texture through the X server.
    return glx->context && glXIsDirect(glx->display, glx->context) &&
           glXMakeContextCurrent(glx->display, glx->surface, glx->surface, glx->context);
}

txf_glx *txf_glx_open(int screen, txf_error *error) {
    txf_glx *glx = txf_allocate(1, sizeof *glx, error);
    if (glx) glx->display = open_display(&glx->x);
    bool works = glx && glx->display && screen < ScreenCount(glx->display);
    if (works) {
        XErrorHandler usual = glx->x.SetErrorHandler(ignore);
        works = (epoxy_has_glx(glx->display) && create_context(glx, screen)) ||
                txf_fail(error, TXF_NO_DEVICE, "the X server %s gives no direct OpenGL", getenv("DISPLAY"));
        glx->x.Sync(glx->display, False);
        glx->x.SetErrorHandler(usual);
    }
    if (works) return glx;
    txf_glx_close(glx);
    return NULL;
}

void txf_glx_close(txf_glx *glx) {
    if (glx && glx->display) {
        XErrorHandler usual = glx->x.SetErrorHandler(ignore);
        if (glx->context) glXMakeContextCurrent(glx->display, None, None, NULL);
        if (glx->context) glXDestroyContext(glx->display, glx->context);
        if (glx->surface) glXDestroyPbuffer(glx->display, glx->surface);
        glx->x.CloseDisplay(glx->display);
        glx->x.SetErrorHandler(usual);
    }
    free(glx);
}

void txf_glx_make_current(txf_glx *glx) {
    if (glXGetCurrentContext() != glx->context)
        glXMakeContextCurrent(glx->display, glx->surface, glx->surface, glx->context);
}

// A whole GPGPU program in EGL and OpenGL: y = a x^2 for an array of floats.
// Build it with: cc first.c -lEGL -lGL -o first
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 6, HEIGHT = 4 };

// The loop's bounds: the corners (-1, -1), (3, -1) and (-1, 3) of a triangle that covers the viewport.
static const char VERTEX[] =
    "#version 330\n"
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);\n"
    "}\n";

// The loop's body, which runs once for each pixel that the triangle covers.
static const char FRAGMENT[] = "#version 330\n"
                               "uniform sampler2D xs;\n"
                               "uniform float a;\n"
                               "out float y;\n"
                               "void main() {\n"
                               "    ivec2 index = ivec2(gl_FragCoord.xy);\n"
                               "    float x = texelFetch(xs, index, 0).r;\n"
                               "    y = a * x * x;\n"
                               "}\n";

static void require(int holds, const char *otherwise) {
    if (holds) return;
    fprintf(stderr, "%s\n", otherwise);
    exit(1);
}

// OpenGL on the first device that will have it, with no window.
static void open_context(void) {
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    require(list && list(16, devices, &count) && eglBindAPI(EGL_OPENGL_API), "EGL lists no devices");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    for (int i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (!eglInitialize(display, NULL, NULL)) continue;
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
        if (context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return;
    }
    require(0, "no device has OpenGL 3.3");
}

static GLuint make_texture(const float *values) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, WIDTH, HEIGHT, 0, GL_RED, GL_FLOAT, values);
    // The default filter wants mipmaps, and without them every read gives 0.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texture;
}

static void compile(GLuint program, GLenum stage, const char *text) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    GLint compiled;
    char message[1024] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof message, NULL, message);
    require(compiled, message);
    glAttachShader(program, shader);
}

int main(void) {
    float x[WIDTH * HEIGHT], y[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) x[i] = (float)i;
    open_context();
    printf("On %s\n", glGetString(GL_RENDERER));

    // 1. Two arrays. The one that is bound is read, and the one in the framebuffer is written.
    GLuint xs = make_texture(x), ys = make_texture(NULL), framebuffer;
    glBindTexture(GL_TEXTURE_2D, xs);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, ys, 0);

    // 2. The body, and its argument.
    GLuint program = glCreateProgram();
    compile(program, GL_VERTEX_SHADER, VERTEX);
    compile(program, GL_FRAGMENT_SHADER, FRAGMENT);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "a"), 0.5f);

    // 3. The loop. OpenGL wants a vertex array even though the corners come from the shader.
    GLuint vertices;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glViewport(0, 0, WIDTH, HEIGHT);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    // 4. The way back, which waits for the draw.
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RED, GL_FLOAT, y);
    require(glGetError() == GL_NO_ERROR, "OpenGL refused a call");
    for (int i = 0; i < WIDTH * HEIGHT; i++) printf("%7.1f%s", (double)y[i], (i + 1) % WIDTH ? "" : "\n");
    return 0;
}

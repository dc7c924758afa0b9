#include "glsl/renderer.h"

#include <stdlib.h>

#include "core/device/choose.h"
#include "glsl/context.h"
#include "glsl/glsl.h"
#include "glsl/link.h"
#include "glsl/queue.h"

// Each texture stays bound to the unit of its number.
enum { CITY, CLOUD, PALETTE, SURFACES, DEPTHS, PICTURE, TEXTURES };
static const char *const SAMPLERS[] = {"city", "cloud", "palette", "surfaces", "depths"};

enum { SURFACE_PASS, CLOUD_PASS, PASSES };

struct txf_renderer {
    txf_device *device;
    const txf_city *city;
    GLuint programs[PASSES], framebuffers[PASSES], textures[TEXTURES], city_buffer;
    int size[2]; // of the last three textures
};

static bool create_program(txf_renderer *self, const txf_gl *gl, int pass, txf_error *error) {
    const char *path = pass == SURFACE_PASS ? "glsl/view/surface.glsl" : "glsl/view/cloud.glsl";
    GLuint program = self->programs[pass] = glCreateProgram();
    for (txf_gl_stage stage = TXF_VERTEX_STAGE; stage <= TXF_FRAGMENT_STAGE && !error->status; stage++) {
        txf_source source;
        if (txf_gl_file_source(&source, &gl->caps, stage, path, error))
            txf_gl_attach(program, stage, &source, path, error);
        free(source.text);
    }
    const char *attributes[] = {"position", "colour", "normal", NULL};
    if (error->status || !txf_gl_link(program, attributes, path, error)) return false;
    glUseProgram(program);
    for (int unit = 0; unit < TXF_COUNT(SAMPLERS); unit++)
        glUniform1i(glGetUniformLocation(program, SAMPLERS[unit]), unit);
    return true;
}

static GLenum select_texture(const txf_renderer *self, int unit) {
    GLenum target = unit <= CLOUD ? GL_TEXTURE_3D : GL_TEXTURE_2D;
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, self->textures[unit]);
    return target;
}

static void create_textures(txf_renderer *self) {
    static const GLenum wraps[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    glGenTextures(TEXTURES, self->textures);
    for (int unit = 0; unit < TEXTURES; unit++) {
        GLenum target = select_texture(self, unit);
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, unit <= PALETTE ? GL_LINEAR : GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, unit <= PALETTE ? GL_LINEAR : GL_NEAREST);
        for (int i = 0; i < TXF_COUNT(wraps); i++) glTexParameteri(target, wraps[i], GL_CLAMP_TO_EDGE);
    }
}

txf_renderer *txf_renderer_create(const char *device, txf_error *error) {
    txf_renderer *self = txf_allocate(1, sizeof *self, error);
    if (!self) return NULL;
    self->device =
        txf_device_choose((const txf_backend *[]){&txf_fragment_backend, NULL}, "fragment", device, 0, error);
    if (self->device) {
        txf_gl *gl = txf_gl_enter(self->device);
        create_textures(self);
        glGenFramebuffers(PASSES, self->framebuffers);
        glGenBuffers(1, &self->city_buffer);
        if (create_program(self, gl, SURFACE_PASS, error) && create_program(self, gl, CLOUD_PASS, error) &&
            txf_gl_check(gl, "set up the renderer", error))
            return self;
    }
    txf_renderer_destroy(self);
    return NULL;
}

void txf_renderer_destroy(txf_renderer *renderer) {
    if (renderer) txf_device_close(renderer->device); // and all that is in its context
    free(renderer);
}

int txf_renderer_longest_side(const txf_renderer *renderer) {
    return txf_gl_enter(renderer->device)->caps.volume_size;
}

// ---- Uploads

static void upload_volume(const txf_renderer *self, int unit, const txf_texture *texture) {
    txf_box box = texture->box;
    glTexImage3D(select_texture(self, unit), 0, GL_RGBA8, txf_box_size(box, 0), txf_box_size(box, 1),
                 txf_box_size(box, 2), 0, GL_RGBA, GL_UNSIGNED_BYTE, texture->texels);
}

static void upload_vertices(GLuint buffer, const txf_vertex *vertices, size_t count, GLenum usage) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *vertices), vertices, usage);
}

bool txf_renderer_set_city(txf_renderer *self, const txf_city *city, txf_error *error) {
    txf_gl *gl = txf_gl_enter(self->device);
    self->city = city;
    upload_volume(self, CITY, &city->light);
    upload_vertices(self->city_buffer, city->surfaces.vertices, city->surfaces.count, GL_STATIC_DRAW);
    return txf_gl_check(gl, "take in the city", error);
}

static bool resize_targets(txf_renderer *self, txf_gl *gl, int width, int height, txf_error *error) {
    if (width == self->size[0] && height == self->size[1]) return true;
    if (txf_max(width, height) > gl->caps.texture_size)
        return txf_fail(error, TXF_NO_DEVICE,
                        "this device draws at most %d samples each way, and the picture has %d x %d",
                        gl->caps.texture_size, width, height);
    for (int unit = SURFACES; unit <= PICTURE; unit++) {
        bool depth = unit == DEPTHS;
        glTexImage2D(select_texture(self, unit), 0, depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, width, height, 0,
                     depth ? GL_DEPTH_COMPONENT : GL_RGBA, depth ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, NULL);
        glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffers[unit == PICTURE ? CLOUD_PASS : SURFACE_PASS]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                               GL_TEXTURE_2D, self->textures[unit], 0);
    }
    glViewport(0, 0, self->size[0] = width, self->size[1] = height);
    return txf_gl_check(gl, "make room for the picture", error);
}

// ---- Drawing

static void set_uniform(GLuint program, const char *name, int count, const double *v) {
    GLint location = glGetUniformLocation(program, name);
    if (count == 1) glUniform1f(location, (float)v[0]);
    if (count == 2) glUniform2f(location, (float)v[0], (float)v[1]);
    if (count == 3) glUniform3f(location, (float)v[0], (float)v[1], (float)v[2]);
}

static void begin_pass(const txf_renderer *self, int pass, const txf_render_input *input) {
    const txf_city *city = self->city;
    const txf_lens lens = txf_view_lens(input->view, &city->frame);
    const double distance = input->view->camera.distance, sun[] = TXF_SUN, length = txf_norm(sun);
    double offset[3];
    txf_subtract(city->light.bounds.lo, lens.eye, offset);
    GLuint program = self->programs[pass];
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffers[pass]);
    glUseProgram(program);
    set_uniform(program, "eye", 3, lens.eye);
    set_uniform(program, "right", 3, lens.right);
    set_uniform(program, "up", 3, lens.up);
    set_uniform(program, "forward", 3, lens.forward);
    set_uniform(program, "spread", 2, lens.spread);
    double far = txf_norm(offset) + txf_bounds_diagonal(&city->light.bounds) + distance;
    set_uniform(program, "range", 2, (double[]){distance / 20, far});
    set_uniform(program, "haze", 2, (double[]){0.8 * distance, 1.1 * distance});
    set_uniform(program, "sun", 3, (double[]){sun[0] / length, sun[1] / length, sun[2] / length});
    set_uniform(program, "city_lo", 3, city->light.bounds.lo);
    set_uniform(program, "city_hi", 3, city->light.bounds.hi);
    set_uniform(program, "city_step", 1, &(double){city->grid.stride});
    set_uniform(program, "cloud_lo", 3, input->cloud->texture.bounds.lo);
    set_uniform(program, "cloud_hi", 3, input->cloud->texture.bounds.hi);
    set_uniform(program, "cloud_step", 1, &input->cloud->step);
    set_uniform(program, "extinction", 1, &input->cloud->extinction);
}

static void draw_vertices(GLuint buffer, size_t count) {
    static const struct {
        GLenum type;
        size_t offset;
    } attributes[] = {{GL_FLOAT, offsetof(txf_vertex, position)},
                      {GL_UNSIGNED_BYTE, offsetof(txf_vertex, colour)},
                      {GL_BYTE, offsetof(txf_vertex, normal)}};
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    for (GLuint i = 0; i < 3; i++) {
        const void *offset = (const void *)attributes[i].offset; // NOLINT(performance-no-int-to-ptr)
        glVertexAttribPointer(i, 3, attributes[i].type, GL_TRUE, sizeof(txf_vertex), offset);
        glEnableVertexAttribArray(i);
    }
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
}

static void draw_surfaces(const txf_renderer *self, txf_gl *gl, const txf_render_input *input) {
    begin_pass(self, SURFACE_PASS, input);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_vertices(self->city_buffer, self->city->surfaces.count);
    upload_vertices(gl->vertex_buffer, input->surfaces->vertices, input->surfaces->count, GL_STREAM_DRAW);
    draw_vertices(gl->vertex_buffer, input->surfaces->count);
    glDisable(GL_DEPTH_TEST);
}

// Ray marching, with one full-screen triangle. It is drawn in bands to stay within the GPU watchdog's limit.
static void draw_cloud(const txf_renderer *self, txf_gl *gl, const txf_render_input *input) {
    static const txf_vertex triangle[] = {
        {.position = {-1, -1}}, {.position = {3, -1}}, {.position = {-1, 3}}};
    begin_pass(self, CLOUD_PASS, input);
    upload_vertices(gl->vertex_buffer, triangle, 3, GL_STREAM_DRAW);
    glEnable(GL_SCISSOR_TEST);
    for (int y = 0, rows = (1 << 18) / self->size[0] + 1; y < self->size[1]; y += rows) {
        glScissor(0, y, self->size[0], rows);
        draw_vertices(gl->vertex_buffer, 3);
        txf_gl_submitted(gl);
    }
    glDisable(GL_SCISSOR_TEST);
}

bool txf_renderer_draw(txf_renderer *self, const txf_render_input *input, uint8_t *rgba, txf_error *error) {
    txf_gl *gl = txf_gl_enter(self->device);
    const txf_view *view = input->view;
    if (!resize_targets(self, gl, view->width * view->samples, view->height * view->samples, error))
        return false;
    upload_volume(self, CLOUD, &input->cloud->texture);
    glTexImage2D(select_texture(self, PALETTE), 0, GL_RGBA8, TXF_COUNT(input->cloud->palette), 1, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, input->cloud->palette);
    draw_surfaces(self, gl, input);
    draw_cloud(self, gl, input);
    glReadPixels(0, 0, self->size[0], self->size[1], GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    return txf_gl_check(gl, "draw the picture", error);
}

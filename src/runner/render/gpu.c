#include "runner/render/gpu.h"

#include <assert.h>
#include <string.h>

#include "runner/embedded.h"
#include "runner/platform/error.h"

enum { MOST_OBJECTS = 96, SAMPLES = 4, TEXTURE_UNITS = 4, LONGEST_LOG = 512 };

typedef void GL_CALL Deleter(GLsizei count, const GLuint *names);
typedef void GL_CALL Generator(GLsizei count, GLuint *names);

static struct {
  struct {
    GLuint *name;
    Deleter *delete;
  } objects[MOST_OBJECTS];
  int count;
  GLuint white, no_inputs;
  bool has_failed;
} gpu;

static void keep(GLuint *name, Deleter *delete) {
  assert(gpu.count < MOST_OBJECTS);
  gpu.objects[gpu.count].name = name;
  gpu.objects[gpu.count++].delete = delete;
}

// Returns whether it is new.
static bool make_once(GLuint *name, Generator *generate, Deleter *delete) {
  if (*name) return false;
  generate(1, name);
  if (*name) keep(name, delete);
  return true;
}

void gpu_release(void) {
  for (int i = 0; i < gpu.count; i++) {
    gpu.objects[i].delete(1, gpu.objects[i].name);
    *gpu.objects[i].name = 0;
  }
  gpu.count = 0;
}

void gpu_fail_for_memory(void) { gpu.has_failed = !platform_fail("out of memory"); }

bool gpu_end_frame(bool checks_driver) {
  GLenum error = checks_driver ? gl.GetError() : 0;
  if (error && !gpu.has_failed) {
    if (error == GL_OUT_OF_MEMORY) platform_fail("the graphics driver is out of memory");
    else platform_fail("the graphics driver cannot draw this frame (OpenGL error 0x%x)", error);
  }
  bool is_whole = !gpu.has_failed && !error;
  gpu.has_failed = false;
  return is_whole;
}

static const char *shader_source(const char *name) {
  const Embedded *file = EMBEDDED_SHADERS;
  while (strcmp(file->name, name) != 0) file++;
  return file->source;
}

static void attach_stage(const Program *program, GLuint linked, GLenum stage) {
  const char *sources[] = {gl.is_es ? "#version 300 es\n" : "#version 330 core\n",
                           stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "",
                           program->defines ? program->defines : "",
                           shader_source("common"),
                           program->library ? shader_source(program->library) : "",
                           shader_source(program->name)};
  GLuint shader = gl.CreateShader(stage);
  gl.ShaderSource(shader, sizeof sources / sizeof *sources, sources, NULL);
  gl.CompileShader(shader);
  GLint is_compiled = 0;
  gl.GetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  if (!is_compiled && !gpu.has_failed) {
    char log[LONGEST_LOG] = "";
    gl.GetShaderInfoLog(shader, sizeof log, NULL, log);
    gpu.has_failed = !platform_fail("the graphics driver cannot compile the shader '%s': %s", program->name, log);
  }
  gl.AttachShader(linked, shader);
  gl.DeleteShader(shader);
}

static void GL_CALL delete_program(GLsizei count, const GLuint *name) {
  (void)count;
  gl.DeleteProgram(*name);
}

static void build_program(Program *program) {
  GLuint linked = gl.CreateProgram();
  attach_stage(program, linked, GL_VERTEX_SHADER);
  attach_stage(program, linked, GL_FRAGMENT_SHADER);
  gl.LinkProgram(linked);
  GLint is_linked = 0;
  gl.GetProgramiv(linked, GL_LINK_STATUS, &is_linked);
  if (!is_linked) {
    char log[LONGEST_LOG] = "";
    gl.GetProgramInfoLog(linked, sizeof log, NULL, log);
    if (!gpu.has_failed) platform_fail("the graphics driver cannot link the shader '%s': %s", program->name, log);
    gpu.has_failed = true;
    gl.DeleteProgram(linked);
    return;
  }
  program->program = linked;
  keep(&program->program, delete_program);
  program->numbers = gl.GetUniformLocation(linked, "numbers");
  gl.UseProgram(linked);
  for (int unit = 0; unit < TEXTURE_UNITS; unit++)
    gl.Uniform1i(gl.GetUniformLocation(linked, (char[]){'u', 'n', 'i', 't', (char)('0' + unit), 0}), unit);
}

void gpu_use(Program *program, const void *numbers, size_t size) {
  if (!program->program) build_program(program);
  gl.UseProgram(program->program);
  if (program->program && size > 0) gl.Uniform4fv(program->numbers, (GLsizei)(size / sizeof(float[4])), numbers);
}

void gpu_set_sampling(GLenum filter, GLenum wrap_u, GLenum wrap_v) {
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, (GLint)filter);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (GLint)wrap_u);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)wrap_v);
}

void gpu_bind_texture(unsigned unit, GLuint texture) {
  gl.ActiveTexture(GL_TEXTURE0 + unit);
  gl.BindTexture(GL_TEXTURE_2D, texture);
  gl.ActiveTexture(GL_TEXTURE0);
}

GLuint gpu_white_texture(void) {
  if (make_once(&gpu.white, gl.GenTextures, gl.DeleteTextures)) {
    gl.BindTexture(GL_TEXTURE_2D, gpu.white);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &(uint32_t){UINT32_MAX});
    gpu_set_sampling(GL_NEAREST, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
  }
  return gpu.white;
}

static void attach(const Target *target, GLuint *name, bool is_depth) {
  GLenum format = is_depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
  GLenum attachment = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
  if (target->flags & TARGET_MULTISAMPLED) {
    make_once(name, gl.GenRenderbuffers, gl.DeleteRenderbuffers);
    gl.BindRenderbuffer(GL_RENDERBUFFER, *name);
    gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, format, target->width, target->height);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *name);
    return;
  }
  bool is_shadow = target->flags & TARGET_SHADOW;
  make_once(name, gl.GenTextures, gl.DeleteTextures);
  gl.BindTexture(GL_TEXTURE_2D, *name);
  gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, target->width, target->height, 0,
                is_depth ? GL_DEPTH_COMPONENT : GL_RGBA, is_depth ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, NULL);
  gpu_set_sampling(is_depth && !is_shadow ? GL_NEAREST : GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
  if (is_shadow) gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  gl.BindTexture(GL_TEXTURE_2D, 0);
  gl.FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, *name, 0);
}

void gpu_draw_to(Target *target, int width, int height) {
  bool is_new = make_once(&target->framebuffer, gl.GenFramebuffers, gl.DeleteFramebuffers);
  gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
  gl.Viewport(0, 0, width, height);
  if (!is_new && target->width == width && target->height == height) return;
  target->width = width;
  target->height = height;
  if (target->flags & TARGET_DEPTH) attach(target, &target->depth, true);
  if (target->flags & TARGET_COLOR) {
    attach(target, &target->color, false);
  } else {
    gl.DrawBuffers(1, &(GLenum){GL_NONE});
    gl.ReadBuffer(GL_NONE);
  }
  if (gl.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
  gpu.has_failed = !platform_fail("the graphics driver cannot draw %d by %d pixels", width, height);
  target->width = 0;
}

void gpu_stream(GLuint *buffer, GLenum kind, const void *bytes, size_t size) {
  make_once(buffer, gl.GenBuffers, gl.DeleteBuffers);
  gl.BindBuffer(kind, *buffer);
  gl.BufferData(kind, (intptr_t)size, bytes, GL_STREAM_DRAW);
}

void gpu_bind_vertex_array(GLuint *array) {
  make_once(array, gl.GenVertexArrays, gl.DeleteVertexArrays);
  gl.BindVertexArray(*array);
}

void gpu_point(const Attribute *attributes, GLuint first, size_t stride, size_t start, bool is_per_instance) {
  for (const Attribute *attribute = attributes; attribute->count; attribute++, first++) {
    gl.EnableVertexAttribArray(first);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
    const void *offset = (const void *)(start + attribute->offset);
    gl.VertexAttribPointer(first, attribute->count, attribute->type, attribute->type == GL_UNSIGNED_BYTE,
                           (GLsizei)stride, offset);
    gl.VertexAttribDivisor(first, is_per_instance);
  }
}

void gpu_cover(void) {
  gpu_bind_vertex_array(&gpu.no_inputs);
  gl.DrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
}

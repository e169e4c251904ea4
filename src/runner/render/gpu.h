// Programs, buffers and render targets. Each is a static record of its user's, starts zeroed, and gets its GL objects
// when it is first used. A failure is remembered until gpu_end_frame.
#pragma once

#include <stddef.h>

#include "runner/platform/gl.h"

// Both stages are in render/shaders/NAME.glsl. Its uniforms are `vec4 numbers[]`, and samplers named `unit0` and up.
typedef struct {
  const char *name;
  const char *defines, *library; // or NULL; the second is a shader that it builds on
  GLuint program;
  GLint numbers;
} Program;

typedef enum { TARGET_COLOR = 1, TARGET_DEPTH = 2, TARGET_MULTISAMPLED = 4, TARGET_SHADOW = 8 } TargetFlags;

// Its attachments are textures, unless it is multisampled.
typedef struct {
  unsigned flags; // of TargetFlags
  int width, height;
  GLuint framebuffer, color, depth;
} Target;

// One input of a vertex shader. Those of bytes are fractions of 255.
typedef struct {
  GLint count; // 0 ends a list
  GLenum type;
  size_t offset;
} Attribute;

// `numbers` is a record of vec4s, `size` bytes long.
void gpu_use(Program *program, const void *numbers, size_t size);
// Draws to all of it from now on. It loses its contents if its size changes.
void gpu_draw_to(Target *target, int width, int height);
// Binds a buffer, and replaces its contents.
void gpu_stream(GLuint *buffer, GLenum kind, const void *bytes, size_t size);
void gpu_bind_vertex_array(GLuint *array);
// Points the inputs from location `first` up at the bound buffer, whose records begin at byte `start`.
void gpu_point(const Attribute *attributes, GLuint first, size_t stride, size_t start, bool is_per_instance);
// Draws one triangle over the whole viewport, for a program that has no inputs.
void gpu_cover(void);

void gpu_bind_texture(unsigned unit, GLuint texture);
// Of the bound texture.
void gpu_set_sampling(GLenum filter, GLenum wrap_u, GLenum wrap_v);
GLuint gpu_white_texture(void);

void gpu_fail_for_memory(void);
// False if anything has failed since the last call, with the reason in platform_error().
bool gpu_end_frame(bool checks_driver);
// Deletes every object that was made here.
void gpu_release(void);

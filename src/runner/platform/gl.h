// What the renderer uses of the subset that OpenGL 3.3, OpenGL ES 3 and WebGL 2 share. Nothing links to a GL library:
// display_open_gl fills in the functions.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef unsigned GLenum, GLuint, GLbitfield;
typedef int GLint, GLsizei;
typedef unsigned char GLboolean;

enum {
  GL_NONE = 0,
  GL_ZERO = 0,
  GL_ONE = 1,
  GL_TRIANGLES = 0x4,
  GL_TRIANGLE_STRIP = 0x5,
  GL_DEPTH_BUFFER_BIT = 0x100,
  GL_LESS = 0x201,
  GL_LEQUAL = 0x203,
  GL_ALWAYS = 0x207,
  GL_ONE_MINUS_SRC_ALPHA = 0x303,
  GL_OUT_OF_MEMORY = 0x505,
  GL_CULL_FACE = 0xB44,
  GL_DEPTH_TEST = 0xB71,
  GL_DITHER = 0xBD0,
  GL_BLEND = 0xBE2,
  GL_SCISSOR_TEST = 0xC11,
  GL_UNPACK_ROW_LENGTH = 0xCF2,
  GL_MAX_TEXTURE_SIZE = 0xD33,
  GL_TEXTURE_2D = 0xDE1,
  GL_UNSIGNED_BYTE = 0x1401,
  GL_UNSIGNED_INT = 0x1405,
  GL_FLOAT = 0x1406,
  GL_DEPTH_COMPONENT = 0x1902,
  GL_RGBA = 0x1908,
  GL_NEAREST = 0x2600,
  GL_LINEAR = 0x2601,
  GL_LINEAR_MIPMAP_LINEAR = 0x2703,
  GL_TEXTURE_MAG_FILTER = 0x2800,
  GL_TEXTURE_MIN_FILTER = 0x2801,
  GL_TEXTURE_WRAP_S = 0x2802,
  GL_TEXTURE_WRAP_T = 0x2803,
  GL_REPEAT = 0x2901,
  GL_COLOR_BUFFER_BIT = 0x4000,
  GL_POLYGON_OFFSET_FILL = 0x8037,
  GL_RGBA8 = 0x8058,
  GL_CLAMP_TO_EDGE = 0x812F,
  GL_DEPTH_COMPONENT24 = 0x81A6,
  GL_MIRRORED_REPEAT = 0x8370,
  GL_TEXTURE0 = 0x84C0,
  GL_TEXTURE_COMPARE_MODE = 0x884C,
  GL_COMPARE_REF_TO_TEXTURE = 0x884E,
  GL_ARRAY_BUFFER = 0x8892,
  GL_ELEMENT_ARRAY_BUFFER = 0x8893,
  GL_STREAM_DRAW = 0x88E0,
  GL_STATIC_DRAW = 0x88E4,
  GL_FRAGMENT_SHADER = 0x8B30,
  GL_VERTEX_SHADER = 0x8B31,
  GL_COMPILE_STATUS = 0x8B81,
  GL_LINK_STATUS = 0x8B82,
  GL_READ_FRAMEBUFFER = 0x8CA8,
  GL_DRAW_FRAMEBUFFER = 0x8CA9,
  GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
  GL_COLOR_ATTACHMENT0 = 0x8CE0,
  GL_DEPTH_ATTACHMENT = 0x8D00,
  GL_FRAMEBUFFER = 0x8D40,
  GL_RENDERBUFFER = 0x8D41,
};

// X(result, name without its "gl", parameters)
#define GL_FUNCTIONS(X)                                                                                                \
  X(void, ActiveTexture, (GLenum))                                                                                     \
  X(void, AttachShader, (GLuint, GLuint))                                                                              \
  X(void, BindBuffer, (GLenum, GLuint))                                                                                \
  X(void, BindFramebuffer, (GLenum, GLuint))                                                                           \
  X(void, BindRenderbuffer, (GLenum, GLuint))                                                                          \
  X(void, BindTexture, (GLenum, GLuint))                                                                               \
  X(void, BindVertexArray, (GLuint))                                                                                   \
  X(void, BlendFunc, (GLenum, GLenum))                                                                                 \
  X(void, BlitFramebuffer, (GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLbitfield, GLenum))               \
  X(void, BufferData, (GLenum, intptr_t, const void *, GLenum))                                                        \
  X(void, BufferSubData, (GLenum, intptr_t, intptr_t, const void *))                                                   \
  X(GLenum, CheckFramebufferStatus, (GLenum))                                                                          \
  X(void, Clear, (GLbitfield))                                                                                         \
  X(void, ClearColor, (float, float, float, float))                                                                    \
  X(void, CompileShader, (GLuint))                                                                                     \
  X(GLuint, CreateProgram, (void))                                                                                     \
  X(GLuint, CreateShader, (GLenum))                                                                                    \
  X(void, DeleteBuffers, (GLsizei, const GLuint *))                                                                    \
  X(void, DeleteFramebuffers, (GLsizei, const GLuint *))                                                               \
  X(void, DeleteProgram, (GLuint))                                                                                     \
  X(void, DeleteRenderbuffers, (GLsizei, const GLuint *))                                                              \
  X(void, DeleteShader, (GLuint))                                                                                      \
  X(void, DeleteTextures, (GLsizei, const GLuint *))                                                                   \
  X(void, DeleteVertexArrays, (GLsizei, const GLuint *))                                                               \
  X(void, DepthFunc, (GLenum))                                                                                         \
  X(void, DepthMask, (GLboolean))                                                                                      \
  X(void, Disable, (GLenum))                                                                                           \
  X(void, DrawArraysInstanced, (GLenum, GLint, GLsizei, GLsizei))                                                      \
  X(void, DrawBuffers, (GLsizei, const GLenum *))                                                                      \
  X(void, DrawElementsInstanced, (GLenum, GLsizei, GLenum, const void *, GLsizei))                                     \
  X(void, Enable, (GLenum))                                                                                            \
  X(void, EnableVertexAttribArray, (GLuint))                                                                           \
  X(void, FramebufferRenderbuffer, (GLenum, GLenum, GLenum, GLuint))                                                   \
  X(void, FramebufferTexture2D, (GLenum, GLenum, GLenum, GLuint, GLint))                                               \
  X(void, GenBuffers, (GLsizei, GLuint *))                                                                             \
  X(void, GenFramebuffers, (GLsizei, GLuint *))                                                                        \
  X(void, GenRenderbuffers, (GLsizei, GLuint *))                                                                       \
  X(void, GenTextures, (GLsizei, GLuint *))                                                                            \
  X(void, GenVertexArrays, (GLsizei, GLuint *))                                                                        \
  X(void, GenerateMipmap, (GLenum))                                                                                    \
  X(GLenum, GetError, (void))                                                                                          \
  X(void, GetIntegerv, (GLenum, GLint *))                                                                              \
  X(void, GetProgramInfoLog, (GLuint, GLsizei, GLsizei *, char *))                                                     \
  X(void, GetProgramiv, (GLuint, GLenum, GLint *))                                                                     \
  X(void, GetShaderInfoLog, (GLuint, GLsizei, GLsizei *, char *))                                                      \
  X(void, GetShaderiv, (GLuint, GLenum, GLint *))                                                                      \
  X(GLint, GetUniformLocation, (GLuint, const char *))                                                                 \
  X(void, LinkProgram, (GLuint))                                                                                       \
  X(void, PixelStorei, (GLenum, GLint))                                                                                \
  X(void, PolygonOffset, (float, float))                                                                               \
  X(void, ReadBuffer, (GLenum))                                                                                        \
  X(void, ReadPixels, (GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void *))                                        \
  X(void, RenderbufferStorageMultisample, (GLenum, GLsizei, GLenum, GLsizei, GLsizei))                                 \
  X(void, Scissor, (GLint, GLint, GLsizei, GLsizei))                                                                   \
  X(void, ShaderSource, (GLuint, GLsizei, const char *const *, const GLint *))                                         \
  X(void, TexImage2D, (GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, const void *))                   \
  X(void, TexParameteri, (GLenum, GLenum, GLint))                                                                      \
  X(void, TexSubImage2D, (GLenum, GLint, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, const void *))                \
  X(void, Uniform1i, (GLint, GLint))                                                                                   \
  X(void, Uniform4fv, (GLint, GLsizei, const float *))                                                                 \
  X(void, UniformMatrix4fv, (GLint, GLsizei, GLboolean, const float *))                                                \
  X(void, UseProgram, (GLuint))                                                                                        \
  X(void, VertexAttribDivisor, (GLuint, GLuint))                                                                       \
  X(void, VertexAttribPointer, (GLuint, GLint, GLenum, GLboolean, GLsizei, const void *))                              \
  X(void, Viewport, (GLint, GLint, GLsizei, GLsizei))

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

typedef struct {
  bool is_es; // or WebGL; it decides the shaders' #version
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GL_MEMBER(result, name, parameters) result(GL_CALL *name) parameters;
  GL_FUNCTIONS(GL_MEMBER)
#undef GL_MEMBER
} GlFunctions;

// The platform defines it.
extern GlFunctions gl;

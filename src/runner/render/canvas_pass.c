#include "runner/render/canvas_pass.h"

#include "runner/render/3d/solid_pass.h"
#include "runner/render/gpu.h"

// Above this, a high-DPI 3D scene is drawn at half the size and stretched.
enum { MOST_SOLID_PIXELS = 3840 * 2160 };

static const Attribute VERTEX_INPUTS[] = {{2, GL_FLOAT, offsetof(CanvasVertex, at)},
                                          {4, GL_UNSIGNED_BYTE, offsetof(CanvasVertex, color)},
                                          {2, GL_FLOAT, offsetof(CanvasVertex, uv)},
                                          {0}};
static const Attribute SPRITE_INPUTS[] = {{2, GL_FLOAT, offsetof(Sprite, center)},
                                          {4, GL_UNSIGNED_BYTE, offsetof(Sprite, color)},
                                          {4, GL_FLOAT, offsetof(Sprite, uv)},
                                          {4, GL_FLOAT, offsetof(Sprite, along)},
                                          {0}};

static Program triangle_program = {"canvas"}, fill_program = {"canvas", "#define FILL\n"},
               sprite_program = {"canvas", "#define SPRITES\n"},
               drop_program = {"canvas", "#define SPRITES\n#define DROPS\n"}, layer_program = {"layer"},
               liquid_program = {"layer", "#define LIQUID\n"};
static Target density_target = {TARGET_COLOR};
static GLuint triangle_array, sprite_array, vertex_buffer, index_buffer, sprite_buffer;

typedef struct {
  const Canvas *canvas;
  GLuint framebuffer;
  int height;
} Pass;

static void aim_at(const Pass *pass, Rect viewport) {
  gl.BindFramebuffer(GL_FRAMEBUFFER, pass->framebuffer);
  gl.Viewport(viewport.x, pass->height - viewport.y - viewport.h, viewport.w, viewport.h);
  gl.Disable(GL_DEPTH_TEST);
  gl.Disable(GL_CULL_FACE);
  gl.Enable(GL_BLEND);
  gl.BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static void use_for_batch(Program *program, const Batch *batch) {
  bool is_clipped = batch->texture && batch->texture->has_mipmaps && batch->texture->wraps.u == WRAP_CLAMP;
  const float numbers[4] = {(float)batch->viewport.w, (float)batch->viewport.h, is_clipped};
  gpu_use(program, numbers, sizeof numbers);
  texture_bind(batch->texture);
}

static void draw_triangles(const Batch *batch, size_t count) {
  bool is_fill = batch->texture && batch->texture->has_mipmaps;
  use_for_batch(is_fill ? &fill_program : &triangle_program, batch);
  gpu_bind_vertex_array(&triangle_array);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
  gl.DrawElementsInstanced(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, (void *)(batch->first_index * sizeof(int)),
                           1);
}

static void draw_sprites(Program *program, const Batch *batch, size_t count) {
  use_for_batch(program, batch);
  gpu_bind_vertex_array(&sprite_array);
  gl.BindBuffer(GL_ARRAY_BUFFER, sprite_buffer);
  gpu_point(SPRITE_INPUTS, 0, sizeof(Sprite), batch->first_sprite * sizeof(Sprite), true);
  gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

// Stretches a texture that was just drawn over the batch's viewport.
static void draw_layer(const Pass *pass, const Batch *batch, Program *program, GLuint texture) {
  Color color = batch->color;
  const float numbers[4] = {(float)color.r / 255, (float)color.g / 255, (float)color.b / 255, (float)color.a / 255};
  aim_at(pass, batch->viewport);
  gpu_use(program, numbers, sizeof numbers);
  gpu_bind_texture(0, texture);
  gpu_cover();
}

static void draw_liquid(const Pass *pass, const Batch *batch, size_t count) {
  gpu_draw_to(&density_target, batch->viewport.w, batch->viewport.h);
  gl.ClearColor(0, 0, 0, 0);
  gl.Clear(GL_COLOR_BUFFER_BIT);
  gl.BlendFunc(GL_ONE, GL_ONE);
  draw_sprites(&drop_program, batch, count);
  draw_layer(pass, batch, &liquid_program, density_target.color);
}

static void draw_solids(const Pass *pass, const Batch *batch) {
  int width = batch->viewport.w, height = batch->viewport.h;
  int shrink = pass->canvas->density > 1 && width * height > MOST_SOLID_PIXELS ? 2 : 1;
  draw_layer(pass, batch, &layer_program, solids_draw((width + shrink - 1) / shrink, (height + shrink - 1) / shrink));
}

static void upload(const Canvas *canvas) {
  gpu_stream(&sprite_buffer, GL_ARRAY_BUFFER, canvas->sprites.at, list_bytes(canvas->sprites));
  gpu_bind_vertex_array(&triangle_array);
  gpu_stream(&vertex_buffer, GL_ARRAY_BUFFER, canvas->vertices.at, list_bytes(canvas->vertices));
  gpu_stream(&index_buffer, GL_ELEMENT_ARRAY_BUFFER, canvas->indices.at, list_bytes(canvas->indices));
  gpu_point(VERTEX_INPUTS, 0, sizeof(CanvasVertex), 0, false);
}

void canvas_draw(const Canvas *canvas, unsigned framebuffer, int height) {
  Pass pass = {canvas, framebuffer, height};
  Color background = canvas->background;
  upload(canvas);
  gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl.Disable(GL_DITHER);
  gl.ClearColor((float)background.r / 255, (float)background.g / 255, (float)background.b / 255, 1);
  gl.Clear(GL_COLOR_BUFFER_BIT);
  for (size_t i = 0; i < canvas->batches.count; i++) {
    const Batch *batch = &canvas->batches.at[i];
    bool is_last = i + 1 == canvas->batches.count;
    size_t indices = (is_last ? canvas->indices.count : batch[1].first_index) - batch->first_index;
    size_t sprites = (is_last ? canvas->sprites.count : batch[1].first_sprite) - batch->first_sprite;
    if (i == 0 || memcmp(&batch->viewport, &batch[-1].viewport, sizeof(Rect)) != 0) aim_at(&pass, batch->viewport);
    if (batch->kind == BATCH_SOLIDS) draw_solids(&pass, batch);
    else if (indices > 0) draw_triangles(batch, indices);
    else if (sprites > 0 && batch->kind == BATCH_DROPS) draw_liquid(&pass, batch, sprites);
    else if (sprites > 0) draw_sprites(&sprite_program, batch, sprites);
  }
}

#include "runner/platform/display.h"

#include "runner/audio/sound.h"
#include "runner/render/fonts/text.h"
#include "runner/render/images/gif.h"
#include "runner/render/raster.h"

enum { DEFAULT_REFRESH_RATE = 60, LONGEST_UNSHOWN = 250 }; // hertz; milliseconds

// As a fraction of the refresh period. With vsync, waiting for less than a whole one never makes a frame late.
static const double SHORTEST_FRAME = 0.75;

static struct {
  SDL_Window *window;
  SDL_Renderer *renderer;
  bool has_gpu; // with premultiplied blending
  Uint64 presented_at;
  Uint64 shown_at, shown_digest; // of the last frame that was really sent to the screen
  Canvas canvas;
  Texture *picture, *layer;
} display;

bool display_attach(SDL_Window *window) {
  SDL_Renderer *renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC);
  if (!renderer) return false;
  display.window = window;
  display.renderer = renderer;
  display.has_gpu = SDL_SetRenderDrawBlendMode(renderer, premultiplied_blending()) == 0;
  return display_measure();
}

void display_open_picture(int width, int height, double density) {
  if (display.window) return;
  display.canvas.width = (int)(width * density + 0.5);
  display.canvas.height = (int)(height * density + 0.5);
  display.canvas.density = density;
}

void display_close(void) {
  gif_abandon();
  sound_close();
  text_close();
  atlas_clear();
  texture_free(display.picture);
  texture_free(display.layer);
  canvas_free(&display.canvas);
  if (display.renderer) SDL_DestroyRenderer(display.renderer);
  SDL_zero(display);
}

bool display_measure(void) {
  Canvas *canvas = &display.canvas;
  if (display.window) {
    int width;
    SDL_GetWindowSize(display.window, &width, NULL);
    SDL_GetRendererOutputSize(display.renderer, &canvas->width, &canvas->height);
    canvas->width = SDL_max(canvas->width, 1);
    canvas->height = SDL_max(canvas->height, 1);
    canvas->density = (double)canvas->width / SDL_max(width, 1);
  }
  return canvas->width > 0;
}

void display_begin(SDL_Color top, SDL_Color bottom) {
  Canvas *canvas = &display.canvas;
  top.a = bottom.a = SDL_ALPHA_OPAQUE;
  canvas_clear(canvas, top);
  atlas_clear_if_over_budget();
  if (pixel_of(top) == pixel_of(bottom)) return;
  Vertex top_left = {{0, 0}, top}, bottom_right = {{canvas->width, canvas->height}, bottom};
  canvas_triangle(canvas, NULL, top_left, (Vertex){{canvas->width, 0}, top}, bottom_right);
  canvas_triangle(canvas, NULL, top_left, bottom_right, (Vertex){{0, canvas->height}, bottom});
}

Canvas *display_canvas(void) { return &display.canvas; }

// Marks the whole texture as changed.
static Texture *sized_texture(Texture **kept, int width, int height) {
  if (!*kept || (*kept)->width != width || (*kept)->height != height) {
    texture_free(*kept);
    *kept = texture_new(width, height);
  }
  if (*kept) texture_mark_changed(*kept, (SDL_Rect){0, 0, width, height});
  else SDL_OutOfMemory();
  return *kept;
}

Pixel *display_layer(int width, int height) {
  Canvas *canvas = &display.canvas;
  // A layer that is in this frame already may be about to be freed.
  for (size_t i = 0; i < canvas->batches.count; i++)
    if (display.layer && canvas->batches.at[i].texture == display.layer) canvas_clear(canvas, canvas->background);
  Texture *layer = sized_texture(&display.layer, width, height);
  if (!layer) return NULL;
  Quadrangle all = {{0, 0}, {canvas->width, 0}, {0, canvas->height}};
  canvas_quad(canvas, layer, &all, (SDL_FRect){0, 0, 1, 1}, (SDL_Color){255, 255, 255, 255});
  return layer->pixels;
}

static bool is_whole(const Canvas *canvas) {
  if (canvas->is_full) SDL_SetError("there is too much in this frame to hold in memory");
  return !canvas->is_full;
}

const Texture *display_picture(void) {
  const Canvas *canvas = &display.canvas;
  Texture *picture = is_whole(canvas) ? sized_texture(&display.picture, canvas->width, canvas->height) : NULL;
  if (picture) raster_canvas(canvas, picture->pixels);
  return picture;
}

static bool render_batch(const Canvas *canvas, size_t index) {
  const Batch *batch = &canvas->batches.at[index];
  size_t end = index + 1 < canvas->batches.count ? batch[1].first_index : canvas->indices.count;
  if (end == batch->first_index) return true;
  SDL_Texture *texture = batch->texture ? texture_upload(batch->texture, display.renderer) : NULL;
  if (batch->texture && !texture) return false;

  // SDL checks every vertex that it is given, so it gets only this batch's.
  int *indices = canvas->indices.at + batch->first_index, count = (int)(end - batch->first_index);
  int first = indices[0], last = first;
  for (int i = 0; i < count; i++) first = SDL_min(first, indices[i]), last = SDL_max(last, indices[i]);
  for (int i = 0; i < count; i++) indices[i] -= first;
  int status =
      SDL_RenderGeometry(display.renderer, texture, canvas->vertices.at + first, last - first + 1, indices, count);
  for (int i = 0; i < count; i++) indices[i] += first;
  return status == 0;
}

static bool render_on_gpu(const Canvas *canvas) {
  SDL_SetRenderDrawColor(display.renderer, canvas->background.r, canvas->background.g, canvas->background.b, 255);
  SDL_RenderClear(display.renderer);
  for (size_t i = 0; i < canvas->batches.count; i++)
    if (!render_batch(canvas, i)) return false;
  return true;
}

static bool render_in_memory(void) {
  SDL_Texture *picture = display_picture() ? texture_upload(display.picture, display.renderer) : NULL;
  if (!picture) return false;
  SDL_SetTextureBlendMode(picture, SDL_BLENDMODE_NONE);
  return SDL_RenderCopy(display.renderer, picture, NULL, NULL) == 0;
}

// Vsync does not hold back a hidden window, and some drivers have none.
static void wait_for_screen(double refreshes) {
  SDL_DisplayMode mode;
  bool knows_rate =
      SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display.window), &mode) == 0 && mode.refresh_rate > 0;
  double passed = (double)(SDL_GetPerformanceCounter() - display.presented_at) / (double)SDL_GetPerformanceFrequency();
  double early = refreshes / (knows_rate ? mode.refresh_rate : DEFAULT_REFRESH_RATE) - passed;
  if (early > 0) SDL_Delay((Uint32)(1000 * early));
  display.presented_at = SDL_GetPerformanceCounter();
}

static Uint64 digest_bytes(Uint64 digest, const void *bytes, size_t size) {
  for (size_t i = 0; i + sizeof digest <= size; i += sizeof digest) {
    Uint64 word;
    memcpy(&word, (const char *)bytes + i, sizeof word);
    digest = ((digest << 29 | digest >> 35) ^ word) * 0x9E3779B97F4A7C15U;
  }
  return digest;
}

// Whether the screen has this frame already. It is sent now and then even so, in case the window was uncovered.
static bool is_on_screen(const Canvas *canvas) {
  Uint64 digest = (Uint64)pixel_of(canvas->background) << 32 ^ (Uint64)canvas->width << 16 ^ (Uint64)canvas->height;
  digest = digest_bytes(digest, canvas->vertices.at, canvas->vertices.count * sizeof(SDL_Vertex));
  digest = digest_bytes(digest, canvas->batches.at, canvas->batches.count * sizeof(Batch));
  bool is_same = digest == display.shown_digest && SDL_GetTicks64() - display.shown_at < LONGEST_UNSHOWN;
  for (size_t i = 0; i < canvas->batches.count; i++)
    is_same &= !display.layer || canvas->batches.at[i].texture != display.layer;
  display.shown_digest = digest;
  return is_same;
}

bool display_present(void) {
  if (!is_whole(&display.canvas)) return false;
  if (!display.renderer) return true;
  if (is_on_screen(&display.canvas)) {
    wait_for_screen(1);
    return true;
  }
  if (!(display.has_gpu && render_on_gpu(&display.canvas)) && !render_in_memory()) return false;
  SDL_RenderPresent(display.renderer);
  display.shown_at = SDL_GetTicks64();
  wait_for_screen(SHORTEST_FRAME);
  return true;
}

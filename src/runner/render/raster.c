#include "runner/render/raster.h"

#include "base/scalar.h"

// Blue, green, red and alpha in 0..255; or a place in a texture, in texels.
typedef float Channels __attribute__((vector_size(16)));
typedef int Ints4 __attribute__((vector_size(16)));

// A value that varies evenly over a triangle.
typedef struct {
  Channels at_first, across, down;
} Gradient;

typedef struct {
  SDL_FPoint first;         // corner
  Pixel color;              // if it has only one
  bool is_shaded, is_level; // its colour varies; but not along a row
  const Texture *texture;
  Gradient colors, texels;
} Triangle;

enum { SHORTEST_MATCHED = 16 }; // pixels; a shorter span is cheaper to filter than to test for a 1:1 copy

static const Pixel EVEN_BYTES = 0x00FF00FF, ODD_BYTES = 0xFF00FF00;

// Every channel times `factor` / 255, rounded.
static inline Pixel scaled(Pixel pixel, Pixel factor) {
  Pixel even = (pixel & EVEN_BYTES) * factor + 0x00800080, odd = (pixel >> 8 & EVEN_BYTES) * factor + 0x00800080;
  return ((even + (even >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES) | ((odd + (odd >> 8 & EVEN_BYTES)) & ODD_BYTES);
}

static inline Pixel over(Pixel top, Pixel bottom) { return top + scaled(bottom, 255 - (top >> 24)); }

// `share` of `b` is out of 256.
static inline Pixel mixed(Pixel a, Pixel b, Pixel share) {
  Pixel even = (a & EVEN_BYTES) * (256 - share) + (b & EVEN_BYTES) * share;
  Pixel odd = (a >> 8 & EVEN_BYTES) * (256 - share) + (b >> 8 & EVEN_BYTES) * share;
  return (even >> 8 & EVEN_BYTES) | (odd & ODD_BYTES);
}

static inline Pixel tinted(Pixel pixel, Pixel tint) {
  Pixel result = 0;
  for (int shift = 0; shift < 32; shift += 8)
    result |= (Pixel)scaled_byte(pixel >> shift & 255, tint >> shift & 255) << shift;
  return result;
}

static inline int clamped(int value, int most) { return min_int(max_int(value, 0), most); }

// `x` and `y` are in 256ths of a texel, from the middle of the first.
static inline Pixel sample(const Texture *texture, int x, int y) {
  int last_column = texture->width - 1, last_row = texture->height - 1;
  int left = clamped(x >> 8, last_column), right = clamped((x >> 8) + 1, last_column);
  const Pixel *upper = texture->pixels + (size_t)clamped(y >> 8, last_row) * (size_t)texture->width;
  const Pixel *lower = texture->pixels + (size_t)clamped((y >> 8) + 1, last_row) * (size_t)texture->width;
  return mixed(mixed(upper[left], upper[right], x & 255), mixed(lower[left], lower[right], x & 255), y & 255);
}

static inline Pixel pixel_from(Channels channels) {
  Ints4 whole = __builtin_convertvector(channels + 0.5F, Ints4);
  // Rounding must not take a colour over its alpha, or blending would carry into the next channel.
  int alpha = clamped(whole[3], 255);
  return (Pixel)alpha << 24 |
         (Pixel)(clamped(whole[2], alpha) << 16 | clamped(whole[1], alpha) << 8 | clamped(whole[0], alpha));
}

static inline Channels gradient_at(const Gradient *gradient, float dx, float dy) {
  return gradient->at_first + gradient->across * dx + gradient->down * dy;
}

// The texels of a span that steps from the middle of one to the middle of the next, or else NULL.
static const Pixel *matching_texels(const Triangle *triangle, Channels start, int count) {
  const Texture *texture = triangle->texture;
  Channels end = start + triangle->texels.across * (float)(count - 1);
  int column = (int)(start[0] / 256 + 0.5F), row = (int)(start[1] / 256 + 0.5F);
  float miss = fabsf(start[0] - 256 * (float)column) + fabsf(end[0] - 256 * (float)(column + count - 1)) +
               fabsf(start[1] - 256 * (float)row) + fabsf(end[1] - 256 * (float)row);
  if (miss > 4 || column < 0 || row < 0 || column + count > texture->width || row >= texture->height) return NULL;
  return texture->pixels + (size_t)row * (size_t)texture->width + column;
}

static void paint_span(const Triangle *triangle, Pixel *row, int from, int to, int y) {
  Pixel color = triangle->color;
  float dx = (float)from + 0.5F - triangle->first.x, dy = (float)y + 0.5F - triangle->first.y;
  if (triangle->is_level) color = pixel_from(gradient_at(&triangle->colors, 0, dy));
  if (triangle->texture) {
    Channels start = gradient_at(&triangle->texels, dx, dy);
    const Pixel *texels = to - from >= SHORTEST_MATCHED ? matching_texels(triangle, start, to - from) : NULL;
    for (int x = from; x < to; x++) {
      Ints4 place = __builtin_convertvector(start + triangle->texels.across * (float)(x - from), Ints4);
      Pixel texel = texels ? texels[x - from] : sample(triangle->texture, place[0], place[1]);
      if (texel == 0) continue;
      if (color != 0xFFFFFFFF) texel = texel == 0xFFFFFFFF ? color : tinted(texel, color);
      row[x] = texel >> 24 == 255 ? texel : over(texel, row[x]);
    }
  } else if (triangle->is_shaded && !triangle->is_level) {
    Channels start = gradient_at(&triangle->colors, dx, dy);
    for (int x = from; x < to; x++)
      row[x] = over(pixel_from(start + triangle->colors.across * (float)(x - from)), row[x]);
  } else if (color >> 24 == 255) {
    SDL_memset4(row + from, color, (size_t)(to - from));
  } else {
    for (int x = from; x < to; x++) row[x] = over(color, row[x]);
  }
}

static Channels channels_of(const SDL_Vertex *vertex) {
  return (Channels){vertex->color.b, vertex->color.g, vertex->color.r, vertex->color.a};
}

static Channels texel_of(const SDL_Vertex *vertex, const Texture *texture) {
  Channels size = {(float)texture->width, (float)texture->height};
  return ((Channels){vertex->tex_coord.x, vertex->tex_coord.y} * size - 0.5F) * 256 + 0.5F;
}

static Gradient gradient_over(SDL_FPoint to_b, SDL_FPoint to_c, float area, Channels a, Channels b, Channels c) {
  return (Gradient){a, ((b - a) * to_c.y - (c - a) * to_b.y) / area, ((c - a) * to_b.x - (b - a) * to_c.x) / area};
}

// The first pixel whose centre is at or past a coordinate.
static inline int pixel_from_edge(float at, int most) {
  float shifted = min_of(max_of(at - 0.5F, 0), (float)most);
  int whole = (int)shifted;
  return whole + ((float)whole < shifted);
}

// Each edge is followed from its upper end, so two triangles that share it meet with no gap and no overlap.
static void paint_rows(const Canvas *canvas, Pixel *pixels, const Triangle *triangle, const SDL_FPoint long_edge[2],
                       SDL_FPoint top, SDL_FPoint bottom) {
  int y = pixel_from_edge(top.y, canvas->height), end = pixel_from_edge(bottom.y, canvas->height);
  if (y >= end) return;
  float long_slope = (long_edge[1].x - long_edge[0].x) / (long_edge[1].y - long_edge[0].y);
  float slope = (bottom.x - top.x) / (bottom.y - top.y);
  for (; y < end; y++) {
    float middle = (float)y + 0.5F;
    int a = pixel_from_edge(long_edge[0].x + (middle - long_edge[0].y) * long_slope, canvas->width);
    int b = pixel_from_edge(top.x + (middle - top.y) * slope, canvas->width);
    if (a != b) paint_span(triangle, pixels + (size_t)y * (size_t)canvas->width, min_int(a, b), max_int(a, b), y);
  }
}

static void order_by_height(const SDL_Vertex **upper, const SDL_Vertex **lower) {
  if ((*upper)->position.y <= (*lower)->position.y) return;
  const SDL_Vertex *was_upper = *upper;
  *upper = *lower;
  *lower = was_upper;
}

static void paint_triangle(const Canvas *canvas, Pixel *pixels, const Texture *texture, const int *indices) {
  const SDL_Vertex *vertices = canvas->vertices.at;
  const SDL_Vertex *a = vertices + indices[0], *b = vertices + indices[1], *c = vertices + indices[2];
  order_by_height(&a, &b);
  order_by_height(&b, &c);
  order_by_height(&a, &b);
  SDL_FPoint to_b = {b->position.x - a->position.x, b->position.y - a->position.y};
  SDL_FPoint to_c = {c->position.x - a->position.x, c->position.y - a->position.y};
  float area = to_b.x * to_c.y - to_b.y * to_c.x;
  if (!(SDL_fabsf(area) > 1e-6F)) return;

  Triangle triangle = {.first = a->position, .color = pixel_of(a->color)};
  if (texture && a->tex_coord.x + b->tex_coord.x + c->tex_coord.x > 0) {
    triangle.texture = texture;
    triangle.texels = gradient_over(to_b, to_c, area, texel_of(a, texture), texel_of(b, texture), texel_of(c, texture));
  } else if (pixel_of(b->color) != triangle.color || pixel_of(c->color) != triangle.color) {
    triangle.is_shaded = true;
    triangle.colors = gradient_over(to_b, to_c, area, channels_of(a), channels_of(b), channels_of(c));
    Channels across = triangle.colors.across;
    triangle.is_level = across[0] == 0 && across[1] == 0 && across[2] == 0 && across[3] == 0;
  }
  const SDL_FPoint long_edge[2] = {a->position, c->position};
  paint_rows(canvas, pixels, &triangle, long_edge, a->position, b->position);
  paint_rows(canvas, pixels, &triangle, long_edge, b->position, c->position);
}

void raster_canvas(const Canvas *canvas, Pixel *pixels) {
  SDL_memset4(pixels, pixel_of(canvas->background) | 0xFF000000, (size_t)canvas->width * (size_t)canvas->height);
  for (size_t batch = 0; batch < canvas->batches.count; batch++) {
    size_t end = batch + 1 < canvas->batches.count ? canvas->batches.at[batch + 1].first_index : canvas->indices.count;
    for (size_t i = canvas->batches.at[batch].first_index; i < end; i += 3)
      paint_triangle(canvas, pixels, canvas->batches.at[batch].texture, canvas->indices.at + i);
  }
}

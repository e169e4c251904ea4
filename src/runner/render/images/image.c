#include "runner/render/images/image.h"

#include <math.h>

enum { LARGEST_ENLARGED = 512, LARGEST_REGION = 4094 };

bool image_load(Image *image, const char *name, const char *bytes, size_t size) {
  static uint32_t last_serial;
  Texture loaded = {0};
  if (size == 0 || size > INT32_MAX) return platform_fail(size ? "it is too large" : "it is empty");
  loaded.pixels = image_decode(name, bytes, size, &loaded.width, &loaded.height);
  if (!loaded.pixels) return false;
  *image = (Image){malloc(sizeof loaded), ++last_serial};
  if (!image->texture) {
    free(loaded.pixels);
    return platform_fail("out of memory");
  }
  for (int i = 0; i < loaded.width * loaded.height; i++)
    loaded.pixels[i] = pixel_of(premultiplied(color_of(loaded.pixels[i])));
  *image->texture = loaded;
  return true;
}

void image_free(Image *image) {
  texture_free(image->texture);
  image->texture = NULL;
}

Rect image_area(const Image *image, const double rect[4]) {
  int sizes[2] = {image->texture->width, image->texture->height}, from[2], to[2];
  if (rect[2] == 0) return (Rect){0, 0, sizes[0], sizes[1]};
  for (int axis = 0; axis < 2; axis++) {
    from[axis] = (int)(fmin(fmax(rect[axis], 0), sizes[axis]) + 0.5);
    to[axis] = (int)(fmin(fmax(rect[axis] + rect[axis + 2], from[axis]), sizes[axis]) + 0.5);
  }
  return (Rect){from[0], from[1], to[0] - from[0], to[1] - from[1]};
}

// The mean of the pixels that one cell covers, where `area` is cut into `columns` by `rows`; at least one pixel.
static Pixel cell_mean(const Texture *source, Rect area, IntPoint cell, int columns, int rows, Pixel key) {
  int left = cell.x * area.w / columns, right = max_int((cell.x + 1) * area.w / columns, left + 1);
  int top = cell.y * area.h / rows, bottom = max_int((cell.y + 1) * area.h / rows, top + 1);
  uint64_t sums[4] = {0}, count = (uint64_t)(right - left) * (uint64_t)(bottom - top);
  for (int y = top; y < bottom; y++) {
    const Pixel *row = source->pixels + (size_t)(area.y + y) * (size_t)source->width + area.x;
    if (count == 1) return row[left] == key ? 0 : row[left];
    for (int x = left; x < right; x++)
      for (int i = 0; i < 4 && row[x] != key; i++) sums[i] += row[x] >> 8 * i & 255;
  }
  Pixel mean = 0;
  for (int i = 0; i < 4; i++) mean |= (Pixel)((sums[i] + count / 2) / count) << 8 * i;
  return mean;
}

void image_resample(const Texture *from, Rect area, Texture *to) {
  Pixel *pixel = to->pixels;
  for (int y = 0; y < to->height; y++)
    for (int x = 0; x < to->width; x++) *pixel++ = cell_mean(from, area, (IntPoint){x, y}, to->width, to->height, 0);
}

// How many texels to keep of a side that is seen `seen` pixels long. Halving averages, so a small picture does not
// shimmer. Doubling repeats, so that filtering softens only the very edges of an enlarged pixel.
static int texels_for(int pixels, double seen, bool is_smooth) {
  int texels = pixels;
  while (texels > 1 && (texels > 2 * seen || texels > LARGEST_REGION)) texels = (texels + 1) / 2;
  while (!is_smooth && texels >= pixels && 1.1 * texels < seen && 2 * texels <= LARGEST_ENLARGED) texels *= 2;
  return texels;
}

static void repeat_edges(const AtlasRegion *region) {
  int width = region->area.w, height = region->area.h;
  for (int y = 1; y < height - 1; y++) {
    Pixel *row = region_row(region, y);
    row[0] = row[1];
    row[width - 1] = row[width - 2];
  }
  memcpy(region_row(region, 0), region_row(region, 1), (size_t)width * sizeof(Pixel));
  memcpy(region_row(region, height - 1), region_row(region, height - 2), (size_t)width * sizeof(Pixel));
}

// An upright picture has hard edges, so that tiles meet with no seam. A turned one fades into a clear border.
static const AtlasRegion *region_for(const Image *image, Rect area, IntPoint size, bool has_hard_edges, Pixel key) {
  AtlasKey name = {ATLAS_IMAGE,
                   image->serial,
                   {(uint64_t)area.x << 48 | (uint64_t)area.y << 32 | (uint64_t)area.w << 16 | (uint64_t)area.h,
                    (uint64_t)key << 32 | (uint64_t)size.x << 17 | (uint64_t)size.y << 1 | has_hard_edges}};
  AtlasRegion *region = atlas_find(&name);
  if (region) return region;
  region = atlas_add(&name, size.x + 2, size.y + 2);
  if (!region) return NULL;
  for (int y = 0; y < size.y; y++) {
    Pixel *row = region_row(region, y + 1) + 1;
    for (int x = 0; x < size.x; x++) row[x] = cell_mean(image->texture, area, (IntPoint){x, y}, size.x, size.y, key);
  }
  if (has_hard_edges) repeat_edges(region);
  region_trim(region, has_hard_edges ? 1 : 0.5F);
  return region;
}

static bool follows_pixels(Point edge) { return fabs(edge.x) < 0.01 || fabs(edge.y) < 0.01; }

static void paint_triangles(Canvas *canvas, const AtlasRegion *region, const Quadrangle *quad,
                            const ImageOptions *image_options) {
  Vertex corners[3];
  const float *xy = image_options->triangles;
  for (int i = 0; i < image_options->corner_count; i++, xy += 2) {
    float across = fminf(fmaxf(xy[0], 0), 1), down = fminf(fmaxf(xy[1], 0), 1);
    corners[i % 3] = (Vertex){point_along(point_along(quad->corner, quad->across, across), quad->down, down),
                              premultiplied(image_options->tint),
                              {region->uv.x + across * region->uv.w, region->uv.y + down * region->uv.h}};
    if (i % 3 == 2) canvas_triangle(canvas, region->texture, corners[0], corners[1], corners[2]);
  }
}

void image_paint(Canvas *canvas, const Image *image, Rect area, const Quadrangle *quad,
                 const ImageOptions *image_options) {
  if (area.w < 1 || area.h < 1 || canvas_overlap_quad(canvas, quad) == CANVAS_OUTSIDE) return;
  IntPoint size = {texels_for(area.w, point_length(quad->across), image_options->is_smooth),
                   texels_for(area.h, point_length(quad->down), image_options->is_smooth)};
  bool has_hard_edges = image_options->triangles || (follows_pixels(quad->across) && follows_pixels(quad->down));
  const AtlasRegion *region = region_for(image, area, size, has_hard_edges, image_options->key);
  if (!region) {
    canvas->is_full = true;
    return;
  }
  if (image_options->triangles) {
    paint_triangles(canvas, region, quad, image_options);
    return;
  }
  Quadrangle grown = *quad;
  if (!has_hard_edges) {
    grown.corner = point_along(point_along(quad->corner, quad->across, -0.5 / size.x), quad->down, -0.5 / size.y);
    grown.across = point_along(quad->across, quad->across, 1.0 / size.x);
    grown.down = point_along(quad->down, quad->down, 1.0 / size.y);
  }
  canvas_quad(canvas, region->texture, &grown, region->uv, premultiplied(image_options->tint));
}

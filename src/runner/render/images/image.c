#include "runner/render/images/image.h"

#include <SDL_image.h>
#include <math.h>

#include "io/atomic.h"
#include "runner/render/images/tga.h"

enum { LARGEST_ENLARGED = 512, LARGEST_REGION = 4094 };

static bool make_image(Image *image, int width, int height) {
  static Uint32 last_serial;
  *image = (Image){texture_new(width, height), ++last_serial};
  if (!image->texture) SDL_OutOfMemory();
  return image->texture;
}

bool image_check_size(int width, int height) {
  if (SDL_max(width, height) > LARGEST_IMAGE || width * height > MOST_PIXELS)
    return SDL_SetError("it is too large: %d by %d", width, height) == 0;
  return SDL_min(width, height) > 0 || SDL_SetError("it has no pixels") == 0;
}

bool image_decode(Image *image, const char *name, const char *bytes, size_t size) {
  SDL_Surface *loaded = NULL, *plain = NULL;
  if (size == 0 || size > SDL_MAX_SINT32) SDL_SetError(size ? "it is too large" : "it is empty");
  else if (is_tga(name, bytes, size)) loaded = tga_decode(bytes, size);
  else loaded = IMG_Load_RW(SDL_RWFromConstMem(bytes, (int)size), 1);
  if (loaded && image_check_size(loaded->w, loaded->h))
    plain = SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_RGBA32, 0);
  bool is_made = plain && make_image(image, plain->w, plain->h);
  for (int y = 0; is_made && y < plain->h; y++) {
    const SDL_Color *from = (const SDL_Color *)((const char *)plain->pixels + (size_t)y * (size_t)plain->pitch);
    Pixel *to = image->texture->pixels + (size_t)y * (size_t)plain->w;
    for (int x = 0; x < plain->w; x++) to[x] = pixel_of(premultiplied(from[x]));
  }
  SDL_FreeSurface(plain);
  SDL_FreeSurface(loaded);
  return is_made;
}

static size_t SDLCALL write_bytes(SDL_RWops *stream, const void *bytes, size_t size, size_t count) {
  return writer_write(stream->hidden.unknown.data1, bytes, size * count) == 0 ? count : 0;
}

static Sint64 SDLCALL refuse_seek(SDL_RWops *stream, Sint64 offset, int whence) {
  (void)stream, (void)offset, (void)whence;
  return -1;
}

static bool write_png(SDL_Surface *surface, const char *path) {
  Writer writer;
  int error = writer_open(&writer, path);
  SDL_RWops stream = {.seek = refuse_seek, .write = write_bytes, .hidden.unknown.data1 = &writer};
  if (!error && IMG_SavePNG_RW(surface, &stream, 0) != 0 && !writer.error) {
    writer_discard(&writer);
    return false;
  }
  if (!error) error = writer_commit(&writer);
  if (error) SDL_SetError("%s", strerror(error));
  return !error;
}

bool image_save(const Texture *picture, const char *path) {
  SDL_Surface *view = SDL_CreateRGBSurfaceWithFormatFrom(picture->pixels, picture->width, picture->height, 32,
                                                         picture->width * (int)sizeof(Pixel), SDL_PIXELFORMAT_RGB888);
  SDL_Surface *plain = view ? SDL_ConvertSurfaceFormat(view, SDL_PIXELFORMAT_RGB24, 0) : NULL;
  bool is_saved = plain && write_png(plain, path);
  SDL_FreeSurface(plain);
  SDL_FreeSurface(view);
  return is_saved;
}

void image_free(Image *image) {
  texture_free(image->texture);
  image->texture = NULL;
}

SDL_Rect image_area(const Image *image, const double rect[4]) {
  int sizes[2] = {image->texture->width, image->texture->height}, from[2], to[2];
  if (rect[2] == 0) return (SDL_Rect){0, 0, sizes[0], sizes[1]};
  for (int axis = 0; axis < 2; axis++) {
    from[axis] = (int)(fmin(fmax(rect[axis], 0), sizes[axis]) + 0.5);
    to[axis] = (int)(fmin(fmax(rect[axis] + rect[axis + 2], from[axis]), sizes[axis]) + 0.5);
  }
  return (SDL_Rect){from[0], from[1], to[0] - from[0], to[1] - from[1]};
}

// The mean of the pixels that one cell covers, where `area` is cut into `columns` by `rows`; at least one pixel.
static Pixel cell_mean(const Texture *source, SDL_Rect area, SDL_Point cell, int columns, int rows, Pixel key) {
  int left = cell.x * area.w / columns, right = SDL_max((cell.x + 1) * area.w / columns, left + 1);
  int top = cell.y * area.h / rows, bottom = SDL_max((cell.y + 1) * area.h / rows, top + 1);
  Uint64 sums[4] = {0}, count = (Uint64)(right - left) * (Uint64)(bottom - top);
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

bool image_resize(Image *image, const Texture *source, int width, int height) {
  if (!make_image(image, width, height)) return false;
  SDL_Rect all = {0, 0, source->width, source->height};
  Pixel *to = image->texture->pixels;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) *to++ = cell_mean(source, all, (SDL_Point){x, y}, width, height, 0);
  return true;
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
static const AtlasRegion *region_for(const Image *image, SDL_Rect area, SDL_Point size, bool is_upright, Pixel key) {
  AtlasKey name = {ATLAS_IMAGE,
                   image->serial,
                   {(Uint64)area.x << 48 | (Uint64)area.y << 32 | (Uint64)area.w << 16 | (Uint64)area.h,
                    (Uint64)key << 32 | (Uint64)size.x << 17 | (Uint64)size.y << 1 | is_upright}};
  AtlasRegion *region = atlas_find(&name);
  if (region) return region;
  region = atlas_add(&name, size.x + 2, size.y + 2);
  if (!region) return NULL;
  for (int y = 0; y < size.y; y++) {
    Pixel *row = region_row(region, y + 1) + 1;
    for (int x = 0; x < size.x; x++) row[x] = cell_mean(image->texture, area, (SDL_Point){x, y}, size.x, size.y, key);
  }
  if (is_upright) repeat_edges(region);
  region_trim(region, is_upright ? 1 : 0.5F);
  return region;
}

static bool follows_pixels(Point edge) { return fabs(edge.x) < 0.01 || fabs(edge.y) < 0.01; }

void image_paint(Canvas *canvas, const Image *image, SDL_Rect area, const Quadrangle *quad,
                 const ImageOptions *image_options) {
  if (area.w < 1 || area.h < 1 || canvas_overlap_quad(canvas, quad) == CANVAS_OUTSIDE) return;
  SDL_Point size = {texels_for(area.w, point_length(quad->across), image_options->is_smooth),
                    texels_for(area.h, point_length(quad->down), image_options->is_smooth)};
  bool is_upright = follows_pixels(quad->across) && follows_pixels(quad->down);
  const AtlasRegion *region = region_for(image, area, size, is_upright, image_options->key);
  if (!region) {
    canvas->is_full = true;
    return;
  }
  Quadrangle grown = *quad;
  if (!is_upright) {
    grown.corner = point_along(point_along(quad->corner, quad->across, -0.5 / size.x), quad->down, -0.5 / size.y);
    grown.across = point_along(quad->across, quad->across, 1.0 / size.x);
    grown.down = point_along(quad->down, quad->down, 1.0 / size.y);
  }
  canvas_quad(canvas, region->texture, &grown, region->uv, premultiplied(image_options->tint));
}

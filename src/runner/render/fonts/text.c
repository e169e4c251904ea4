#include "runner/render/fonts/text.h"

#include <SDL_ttf.h>
#include <math.h>

#include "runner/embedded.h"

enum {
  MEASURING_SIZE = 2048, // widths are taken at one size, so text grows evenly
  LARGEST_GLYPH = 384,   // pixels to the em; a larger one is stretched
  SHARP_SIZE = 48,       // up to this, glyphs have two texels to a pixel, since they start between pixels
  REPLACEMENT = 0xFFFD,
  TAB_SPACES = 4,
  KNOWN_WIDTHS = 0x500,
};

// In ems.
static const double LINE_HEIGHT = 1.25, FIRST_BASELINE = 0.985;

typedef struct {
  TTF_Font *measuring, *drawing;
  int drawing_size;
  float widths[KNOWN_WIDTHS]; // 0 until asked for
} Face;

static Face faces[FONT_COUNT];
static bool is_open;

// The bytes of one line, and where the next begins.
typedef struct {
  size_t start, end, next;
  double width; // in ems
} Line;

static TTF_Font *open_font(Font font, int size) {
  const Embedded *file = &EMBEDDED_FONTS[font];
  TTF_Font *opened = TTF_OpenFontRW(SDL_RWFromConstMem(file->source, (int)file->size), 1, size);
  if (opened) TTF_SetFontHinting(opened, TTF_HINTING_NONE);
  return opened;
}

bool text_open(void) {
  if (is_open) return true;
  if (TTF_Init() != 0) return false;
  is_open = true;
  for (Font font = 0; font < FONT_COUNT && is_open; font++) {
    faces[font].measuring = open_font(font, MEASURING_SIZE);
    faces[font].drawing = open_font(font, faces[font].drawing_size = SHARP_SIZE);
    if (!faces[font].measuring || !faces[font].drawing) text_close();
  }
  return is_open;
}

void text_close(void) {
  if (!is_open) return;
  for (Font font = 0; font < FONT_COUNT; font++) {
    if (faces[font].measuring) TTF_CloseFont(faces[font].measuring);
    if (faces[font].drawing) TTF_CloseFont(faces[font].drawing);
  }
  SDL_zeroa(faces);
  TTF_Quit();
  is_open = false;
}

// Moves `place` past one character. A byte that starts none reads as the replacement character.
static Uint32 next_character(const Text *text, size_t *place) {
  static const Uint32 LEAST[] = {0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text->bytes + (*place)++;
  if (bytes[0] < 0x80) return bytes[0];
  size_t more = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
  if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || *place + more > text->length) return REPLACEMENT;
  Uint32 code = bytes[0] & (0x3FU >> more);
  for (size_t i = 1; i <= more; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return REPLACEMENT;
    code = code << 6 | (bytes[i] & 0x3FU);
  }
  if (code < LEAST[more] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return REPLACEMENT;
  *place += more;
  return code;
}

static bool is_control(Uint32 code) { return code < ' ' || code == 0x7F || code == 0xFEFF; }

static double width_of(Face *face, Uint32 code) {
  double count = code == '\t' ? TAB_SPACES : !is_control(code);
  if (is_control(code)) code = ' ';
  if (code < KNOWN_WIDTHS && face->widths[code] > 0) return count * face->widths[code];
  int advance = 0;
  TTF_GlyphMetrics32(face->measuring, code, NULL, NULL, NULL, NULL, &advance);
  if (code < KNOWN_WIDTHS) face->widths[code] = (float)advance / MEASURING_SIZE;
  return count * advance / MEASURING_SIZE;
}

static double kerning(const Face *face, Uint32 before, Uint32 code) {
  if (before <= ' ' || code <= ' ') return 0;
  return (double)TTF_GetFontKerningSizeGlyphs32(face->measuring, before, code) / MEASURING_SIZE;
}

// A line that is too long breaks at its last space, or failing that inside a word.
static Line line_from(const Text *text, size_t start) {
  Face *face = &faces[text->font];
  Line line = {start, start, start, 0}, at_space = line;
  for (Uint32 before = 0; line.end < text->length; line.end = line.next) {
    Uint32 code = next_character(text, &line.next);
    if (code == '\n') return line;
    if (code == ' ') at_space = line;
    double width = line.width + kerning(face, before, code) + width_of(face, code);
    if (width * text->size > text->wrap * (1 + 1e-9) && line.end > start)
      return at_space.end > start ? at_space : (Line){start, line.end, line.end, line.width};
    line.width = width;
    before = code;
  }
  line.next = text->length + 1;
  return line;
}

Point text_measure(const Text *text) {
  Point size = {0, 0};
  for (Line line = {0}; line.next <= text->length;) {
    line = line_from(text, line.next);
    size = (Point){fmax(size.x, line.width * text->size), size.y + LINE_HEIGHT * text->size};
  }
  return size;
}

static Uint8 coverage_at(const SDL_Surface *surface, int x, int y) {
  return (Uint8)(((const Pixel *)((const char *)surface->pixels + (size_t)y * (size_t)surface->pitch))[x] >> 24);
}

static SDL_Rect inked_area(const SDL_Surface *surface) {
  SDL_Rect area = {0};
  for (int y = 0; surface && y < surface->h; y++) {
    int left = 0, right = surface->w;
    while (left < right && !coverage_at(surface, left, y)) left++;
    while (left < right && !coverage_at(surface, right - 1, y)) right--;
    SDL_UnionRect(&area, &(SDL_Rect){left, y, right - left, 1}, &area);
  }
  return area;
}

// The region's origin is where its uv starts, in texels from the pen on the baseline.
static const AtlasRegion *glyph_region(Font font, Uint32 code, int size) {
  AtlasKey key = {ATLAS_GLYPH, font, {code, (Uint64)size}};
  AtlasRegion *region = atlas_find(&key);
  if (region) return region;
  Face *face = &faces[font];
  if (face->drawing_size != size) TTF_SetFontSize(face->drawing, face->drawing_size = size);
  int left = 0, top = 0;
  TTF_GlyphMetrics32(face->drawing, code, &left, NULL, NULL, &top, NULL);
  SDL_Surface *surface = TTF_RenderGlyph32_Blended(face->drawing, code, (SDL_Color){255, 255, 255, 255});
  SDL_Rect ink = inked_area(surface);
  region = atlas_add(&key, ink.w + 4, ink.h + 4);
  for (int y = 0; region && y < ink.h; y++)
    for (int x = 0; x < ink.w; x++)
      region_row(region, y + 2)[x + 2] = 0x01010101U * coverage_at(surface, ink.x + x, ink.y + y);
  SDL_FreeSurface(surface);
  if (!region) return NULL;
  region_trim(region, 1);
  // SDL_ttf moves a glyph that would stick out to the left or the top of its picture.
  int baseline = SDL_max(TTF_FontAscent(face->drawing), top);
  region->origin = (SDL_FPoint){(float)(ink.x + SDL_min(left, 0) - 1), (float)(ink.y - baseline - 1)};
  return region;
}

static int texels_to_an_em(double size) {
  if (size <= SHARP_SIZE) return SDL_max((int)(2 * size + 0.5), 2);
  return (int)size_of_step(size_step((float)fmin(fmax(size, 2 * SHARP_SIZE), LARGEST_GLYPH)));
}

static void paint_line_of_text(Canvas *canvas, const Text *text, const Line *line, Point at, Point direction,
                               SDL_Color color) {
  Face *face = &faces[text->font];
  Point down = {-direction.y, direction.x}, none = {0, 0}, reach = {2 * text->size, 2 * text->size};
  int size = texels_to_an_em(text->size);
  double texel = text->size / size;
  Uint32 before = 0;
  for (size_t place = line->start; place < line->end;) {
    Uint32 code = next_character(text, &place);
    at = point_along(at, direction, kerning(face, before, code) * text->size);
    if (code != ' ' && !is_control(code) &&
        canvas_overlap(canvas, point_along(at, reach, -1), point_along(at, reach, 1)) != CANVAS_OUTSIDE) {
      const AtlasRegion *region = glyph_region(text->font, code, size);
      canvas->is_full |= !region;
      if (!region) return;
      Quadrangle quad = {
          point_along(point_along(at, direction, region->origin.x * texel), down, region->origin.y * texel),
          point_along(none, direction, (region->area.w - 2) * texel),
          point_along(none, down, (region->area.h - 2) * texel)};
      canvas_quad(canvas, region->texture, &quad, region->uv, color);
    }
    at = point_along(at, direction, width_of(face, code) * text->size);
    before = code;
  }
}

void text_paint(Canvas *canvas, const Text *text, Point at, Point direction, SDL_Color color) {
  Point down = {-direction.y, direction.x};
  double drop = text->anchor == ANCHOR_BASELINE ? 0 : FIRST_BASELINE * text->size;
  if (text->anchor == ANCHOR_MIDDLE) drop -= text_measure(text).y / 2;
  if (text->anchor == ANCHOR_BOTTOM) drop -= text_measure(text).y;
  for (Line line = {0}; line.next <= text->length;) {
    line = line_from(text, line.next);
    Point start = point_along(point_along(at, down, drop), direction, -text->align * line.width * text->size);
    if (direction.y == 0) start.y = round(start.y);
    paint_line_of_text(canvas, text, &line, start, direction, premultiplied(color));
    drop += LINE_HEIGHT * text->size;
  }
}

#include "app/display.h"

#include <SDL_image.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

// SDL's software renderer snaps corners to whole pixels, so a picture is painted large and then shrunk.
enum { MOST_SAMPLES = 4, LONGEST_CANVAS = 8192 };
enum { CHANNELS = 4, USUAL_REFRESH_RATE = 60 };

// Of a refresh. With vsync, waiting for less than a whole one never makes a frame late.
static const double SHORTEST_FRAME = 0.75;

double display_seconds(void) { return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency(); }

static bool may_have_screen(void) {
#if defined(__APPLE__) || defined(_WIN32)
  return true;
#else
  const char *names[] = {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"};
  for (size_t i = 0; i < SDL_arraysize(names); i++) {
    const char *value = SDL_getenv(names[i]);
    if (value && *value) return true;
  }
  return false;
#endif
}

// With no screen SDL falls back to drivers that show nothing, and nobody could close that window.
static bool fell_back_to_nothing(void) {
  const char *driver = SDL_GetCurrentVideoDriver();
  return !SDL_getenv("SDL_VIDEODRIVER") && (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0);
}

static bool start_video(Display *display) {
  // Ctrl-C must also end a script that is stuck in a loop, which never looks at SDL's events.
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  if (may_have_screen()) {
    display->has_video = true;
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    if (!fell_back_to_nothing()) return true;
  }
  SDL_SetError("there is no display");
  return false;
}

bool display_open_window(Display *display, int width, int height) {
  if (!start_video(display)) return false;
  // Hidden at first, because making the renderer may make the window anew.
  Uint32 flags = SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN;
  display->window = SDL_CreateWindow("Topple", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height, flags);
  if (!display->window) return false;
  display->canvas.renderer = SDL_CreateRenderer(display->window, -1, SDL_RENDERER_PRESENTVSYNC);
  if (!display->canvas.renderer) return false;
  display->canvas.feathered = true;
  SDL_StopTextInput();
  SDL_ShowWindow(display->window);
  return true;
}

bool display_open_picture(Display *display, int width, int height) {
  int samples = SDL_clamp(LONGEST_CANVAS / SDL_max(width, height), 1, MOST_SAMPLES);
  display->picture = SDL_CreateRGBSurfaceWithFormat(0, width * samples, height * samples, 32, SDL_PIXELFORMAT_RGB888);
  if (!display->picture) return false;
  display->canvas.renderer = SDL_CreateSoftwareRenderer(display->picture);
  display->canvas.density = samples;
  return display->canvas.renderer != NULL;
}

void display_close(Display *display) {
  if (display->canvas.renderer) SDL_DestroyRenderer(display->canvas.renderer);
  if (display->window) SDL_DestroyWindow(display->window);
  SDL_FreeSurface(display->picture);
  if (display->has_video) SDL_QuitSubSystem(SDL_INIT_VIDEO);
  SDL_zerop(display);
}

void display_begin(Display *display, SDL_Color background) {
  Canvas *canvas = &display->canvas;
  SDL_GetRendererOutputSize(canvas->renderer, &canvas->width, &canvas->height);
  canvas->width = SDL_max(canvas->width, 1);
  canvas->height = SDL_max(canvas->height, 1);
  if (display->window) {
    int width;
    SDL_GetWindowSize(display->window, &width, NULL);
    canvas->density = (double)canvas->width / SDL_max(width, 1);
  }
  canvas_clear(canvas, background);
}

static void average_block(const SDL_Surface *large, int samples, size_t x, size_t y, Uint8 *pixel) {
  int sums[CHANNELS] = {0}, area = samples * samples;
  for (size_t row = y * samples; row < (y + 1) * samples; row++) {
    const Uint8 *bytes = (const Uint8 *)large->pixels + row * large->pitch + x * samples * CHANNELS;
    for (int i = 0; i < samples * CHANNELS; i++) sums[i % CHANNELS] += bytes[i];
  }
  for (int i = 0; i < CHANNELS; i++) pixel[i] = (Uint8)((sums[i] + area / 2) / area);
}

static SDL_Surface *shrink_picture(const Display *display) {
  const SDL_Surface *large = display->picture;
  int samples = (int)display->canvas.density;
  SDL_RenderFlush(display->canvas.renderer);
  SDL_Surface *small =
      SDL_CreateRGBSurfaceWithFormat(0, large->w / samples, large->h / samples, 32, large->format->format);
  if (!small) return NULL;
  for (size_t y = 0; y < (size_t)small->h; y++)
    for (size_t x = 0; x < (size_t)small->w; x++)
      average_block(large, samples, x, y, (Uint8 *)small->pixels + y * small->pitch + x * CHANNELS);
  return small;
}

static SDL_Surface *read_window(const Canvas *canvas) {
  SDL_Surface *frame = SDL_CreateRGBSurfaceWithFormat(0, canvas->width, canvas->height, 32, SDL_PIXELFORMAT_RGB888);
  SDL_Rect all = {0, 0, canvas->width, canvas->height};
  if (frame && SDL_RenderReadPixels(canvas->renderer, &all, frame->format->format, frame->pixels, frame->pitch) == 0)
    return frame;
  SDL_FreeSurface(frame);
  return NULL;
}

// Through stdio, because SDL's own files neither say why they failed nor notice a full disk.
static bool write_png(SDL_Surface *frame, const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file) {
    SDL_SetError("%s", strerror(errno));
    return false;
  }
  SDL_RWops *stream = SDL_RWFromFP(file, SDL_FALSE);
  bool encoded = stream && IMG_SavePNG_RW(frame, stream, 1) == 0;
  bool written = !ferror(file);
  if (fclose(file) == 0 && written) return encoded;
  SDL_SetError("%s", strerror(errno));
  return false;
}

bool display_save(Display *display, const char *path) {
  canvas_flush(&display->canvas);
  SDL_Surface *frame = display->picture ? shrink_picture(display) : read_window(&display->canvas);
  bool saved = frame && write_png(frame, path);
  SDL_FreeSurface(frame);
  return saved;
}

void display_present(Display *display) {
  canvas_flush(&display->canvas);
  SDL_RenderPresent(display->canvas.renderer);

  // Vsync does not hold back a hidden window, and some drivers have none.
  SDL_DisplayMode mode;
  bool knows_rate =
      SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode) == 0 && mode.refresh_rate > 0;
  double due = display->presented_at + SHORTEST_FRAME / (knows_rate ? mode.refresh_rate : USUAL_REFRESH_RATE);
  double early = due - display_seconds();
  if (early > 0) SDL_Delay((Uint32)(1000 * early));
  display->presented_at = display_seconds();
}

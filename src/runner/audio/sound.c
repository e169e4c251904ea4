#include "runner/audio/sound.h"

#include <stdlib.h>

enum { RATE = 44100, SPEAKERS = 2, LATENCY = 1024, VOICES = 32, MOST_SAMPLES = 1 << 28 };

typedef struct {
  Mix_Chunk chunk; // its own copy, at its pitch
  Uint32 serial;
  bool loops;
} Voice;

static struct {
  bool was_tried, is_open;
  Voice voices[VOICES];
  Uint32 last_serial;
} mixer;

#ifdef __linux__
#include <dlfcn.h>

static void ignore_alsa_error(const char *file, int line, const char *function, int code, const char *format, ...) {
  (void)file, (void)line, (void)function, (void)code, (void)format;
}

// With no sound card, ALSA would print a page of errors.
static void silence_alsa(void) {
  void *library = dlopen("libasound.so.2", RTLD_LAZY);
  int (*set_handler)(__typeof__(ignore_alsa_error) *) = library ? dlsym(library, "snd_lib_error_set_handler") : NULL;
  if (set_handler) set_handler(ignore_alsa_error);
}
#else
static void silence_alsa(void) {}
#endif

bool sound_open(void) {
  if (mixer.was_tried) return mixer.is_open;
  mixer.was_tried = true;
  silence_alsa();
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return false;
  mixer.is_open = Mix_OpenAudioDevice(RATE, AUDIO_S16SYS, SPEAKERS, LATENCY, NULL, 0) == 0;
  if (mixer.is_open) Mix_AllocateChannels(VOICES);
  else SDL_QuitSubSystem(SDL_INIT_AUDIO);
  return mixer.is_open;
}

static void release(int channel) {
  Mix_HaltChannel(channel);
  free(mixer.voices[channel].chunk.abuf);
  mixer.voices[channel] = (Voice){0};
}

void sound_stop_all(void) {
  for (int i = 0; mixer.is_open && i < VOICES; i++) release(i);
}

void sound_close(void) {
  sound_stop_all();
  if (mixer.is_open) {
    Mix_CloseAudio();
    Mix_Quit();
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }
  SDL_zero(mixer);
}

Mix_Chunk *sound_decode(const char *bytes, size_t size) {
  if (size > 0 && size <= SDL_MAX_SINT32) return Mix_LoadWAV_RW(SDL_RWFromConstMem(bytes, (int)size), 1);
  SDL_SetError(size ? "it is too large" : "it is empty");
  return NULL;
}

void sound_free(Mix_Chunk *sound) { Mix_FreeChunk(sound); }

// An idle channel, or else the one with the oldest sound that does not loop; -1 if they all loop.
static int spare_channel(void) {
  int oldest = -1;
  for (int i = 0; i < VOICES; i++) {
    if (!Mix_Playing(i)) return i;
    if (!mixer.voices[i].loops && (oldest < 0 || mixer.voices[i].serial < mixer.voices[oldest].serial)) oldest = i;
  }
  return oldest;
}

static void resample(const Sint16 *from, size_t from_count, Sint16 *to, size_t to_count, const PlayOptions *options) {
  const double gains[SPEAKERS] = {options->volume * SDL_min(1 - options->pan, 1),
                                  options->volume * SDL_min(1 + options->pan, 1)};
  for (size_t i = 0; i < to_count; i++) {
    double place = (double)i * options->pitch;
    size_t before = SDL_min((size_t)place, from_count - 1), after = SDL_min(before + 1, from_count - 1);
    for (size_t side = 0; side < SPEAKERS; side++) {
      double first = from[SPEAKERS * before + side], second = from[SPEAKERS * after + side];
      double level = (first + (second - first) * (place - (double)before)) * gains[side];
      to[SPEAKERS * i + side] = (Sint16)SDL_clamp(level, SDL_MIN_SINT16, SDL_MAX_SINT16);
    }
  }
}

Uint32 sound_play(const Mix_Chunk *sound, const PlayOptions *options) {
  const size_t frame = SPEAKERS * sizeof(Sint16), recorded = sound->alen / frame;
  size_t count = (size_t)SDL_min((double)recorded / options->pitch, MOST_SAMPLES);
  int channel = spare_channel();
  Sint16 *samples = channel >= 0 && count > 0 ? malloc(count * frame) : NULL;
  if (!samples) return 0;
  resample((const Sint16 *)sound->abuf, recorded, samples, count, options);
  release(channel);
  Voice *voice = &mixer.voices[channel];
  *voice = (Voice){{0, (Uint8 *)samples, (Uint32)(count * frame), MIX_MAX_VOLUME}, ++mixer.last_serial, options->loops};
  Mix_PlayChannel(channel, &voice->chunk, options->loops ? -1 : 0);
  return voice->serial;
}

void sound_stop(Uint32 voice) {
  for (int i = 0; voice && i < VOICES; i++)
    if (mixer.voices[i].serial == voice) release(i);
}

void sound_pause(bool is_paused) {
  if (mixer.is_open && is_paused) Mix_Pause(-1);
  else if (mixer.is_open) Mix_Resume(-1);
}

// Plays sounds, if there is a device to play them on.
#pragma once

#include <SDL.h>
#include <SDL_mixer.h>
#include <stdbool.h>

typedef struct {
  double volume, pitch, pan; // 0..1, a multiple of the recording's, and -1..1
  bool loops;
} PlayOptions;

// False if there is no device. The others need it to have been true.
bool sound_open(void);
void sound_close(void);

// To be freed with sound_free. The reason for a failure is in SDL_GetError().
Mix_Chunk *sound_decode(const char *bytes, size_t size);
void sound_free(Mix_Chunk *sound);

// Returns a number for this voice alone, or 0 if there is no room for it. It may outlive the sound.
Uint32 sound_play(const Mix_Chunk *sound, const PlayOptions *options);
void sound_stop(Uint32 voice);
void sound_stop_all(void);
void sound_pause(bool is_paused);

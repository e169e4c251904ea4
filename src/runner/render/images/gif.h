// Writes one animated GIF at a time, which takes the place of an older file only when it is closed. A call that fails
// leaves its reason in SDL_GetError(), and drops the GIF.
#pragma once

#include "runner/render/images/texture.h"

bool gif_open(const char *path);
// Every frame gets the size of the first. Viewers show at most 50 a second, so those that come faster are left out.
bool gif_add(const Texture *picture, double seconds);
bool gif_close(void);
// For a run that was cut short: closes it, unless that would replace a file.
bool gif_abandon(void);

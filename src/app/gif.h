// Writes one animated GIF at a time. A call that fails leaves its reason in SDL_GetError(), and ends the file.
#pragma once

#include "app/texture.h"

bool gif_open(const char *path);
// Every frame gets the size of the first. Viewers show at most 50 a second, so those that come faster are left out.
bool gif_add(const Texture *picture, double seconds);
bool gif_close(void);

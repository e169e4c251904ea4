// Paints a canvas in software, by a GPU's rules: pixel centres, and bilinear textures. SDL's software renderer snaps
// corners to whole pixels and cannot filter, so its pictures would be jagged.
#pragma once

#include "runner/render/canvas.h"

// `pixels` has the canvas's size.
void raster_canvas(const Canvas *canvas, Pixel *pixels);

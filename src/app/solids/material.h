// How each solid of a world looks, plain or under the overlays.
#pragma once

#include "app/solids/stage.h"
#include "bind/d3/solids.h"

typedef struct {
  bool has_outlines; // what collides is outlined by its state, even if it is invisible, and the rest fades
  bool shows_sleep;
} Styling;

// False if it is not drawn.
bool material_of(const HostSolid *solid, Styling styling, Material *material);

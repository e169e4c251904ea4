// How each solid of a world looks, plain or under the overlays.
#pragma once

#include "runner/render/3d/scene.h"
#include "runner/render/3d/world_view.h"

typedef struct {
  bool is_dimmed;
  bool has_outlines; // what collides is outlined by its state, even if it is invisible, and the rest fades
  bool shows_sleep;
} Styling;

// The material of a rope, a rod or a spring.
Material material_of_link(bool is_rope, Styling styling);

// False if it is not drawn.
bool material_of(const DrawSolid *solid, Styling styling, Material *material);

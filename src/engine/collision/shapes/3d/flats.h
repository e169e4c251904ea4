// A polytope's flats: groups of faces that are nearly coplanar. Any one of those faces is too small to stand on, so a
// manifold is made from the outline of its whole flat. Distances and rays still see the true faces.
#pragma once

#include "engine/collision/shapes/3d/core.h"

typedef struct {
  int count;
  Vec normals[MAX_FACES];
  uint16_t of_faces[MAX_FACES]; // each face's own index, or its flat's, which are numbered on from the faces
} Flats;

// Finds the flats of the scratch's surface. Their outlines are left as the faces of `spare`, over the surface's points.
INTERNAL void flats_find(ShapeScratch *scratch, Flats *flats);

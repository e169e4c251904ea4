// A convex piece: a core, grown by a radius. A sphere's core is a point, and a capsule's a segment.
#pragma once

#include "base/heap.h"
#include "engine/math/3d/space.h"

// Kinds from HULL_BOX on have faces. A mesh hull is not convex: it stands for all its triangles, and has no core.
typedef enum { HULL_POINT, HULL_SEGMENT, HULL_CYLINDER, HULL_BOX, HULL_TRIANGLE, HULL_POLYTOPE, HULL_MESH } HullKind;

typedef struct {
  _Alignas(16) HullKind kind;
  float radius;
  Vec center;
  float inner, outer; // radii about the centre: the first fits inside, the second holds the core
  Blob many;          // of a polytope or a mesh
  union {
    struct {
      Vec half; // of the core's box, in its own axes. Segments and cylinders lie along y. Of a mesh, its scale.
      Rot rotation;
    };
    Vec corners[3]; // of a triangle, about the centre
  };
} Hull;

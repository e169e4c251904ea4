// What the world does differently for a mesh, which is one shape of many facets.
#pragma once

#include "engine/collision/mesh/walk.h"
#include "engine/dynamics/world.h"

static inline bool shape_is_mesh(const Shape *shape) { return shape->flags & SHAPE_MESH; }
static inline bool pair_has_mesh(const Shape *a, const Shape *b) { return (a->flags | b->flags) & SHAPE_MESH; }

// The convex pieces of a shape that may meet a moving box: the shape itself, or copies of it that each have one of its
// facets for a hull.
typedef struct {
  const Shape *whole;
  int32_t facet; // the number of the last one given, or 0
  bool is_over;
  MeshWalk walk;
  Shape piece;
} PieceWalk;

// The shape's body is taken to be at `frame`.
static inline void pieces_begin(PieceWalk *pieces, const World *world, const Shape *shape, Frame frame, Box box,
                                Vec delta) {
  pieces->whole = shape;
  pieces->facet = 0;
  pieces->is_over = false;
  if (!shape_is_mesh(shape)) return;
  Convex mesh = convex_of(&world->state.heap, &shape->hull, frame);
  mesh_walk_begin(&pieces->walk, &mesh, box, delta);
  pieces->piece = *shape;
  pieces->piece.flags &= ~(uint32_t)SHAPE_MESH;
}

// NULL at the end. A piece lasts until the next is asked for.
static inline const Shape *pieces_next(PieceWalk *pieces) {
  if (pieces->is_over) return NULL;
  if (shape_is_mesh(pieces->whole)) {
    pieces->facet = mesh_walk_next_hull(&pieces->walk, &pieces->piece.hull);
    return pieces->facet ? &pieces->piece : NULL;
  }
  pieces->is_over = true;
  return pieces->whole;
}

// Brings the pairs' contacts up to date. Any new ones that they need are left in the workers' lists of new contacts.
INTERNAL void mesh_pairs_update(World *world, int32_t old_count);
// Makes such a contact, and returns it; or 0.
INTERNAL Id mesh_pair_create_contact(World *world, const NewContact *pair);
// Makes one of a pair's manifolds again, where the two sides are.
INTERNAL void mesh_manifold_remake(World *world, Manifold *manifold, const Shape *shapes[2],
                                   const ContactSide sides[2]);

// Shared by mesh_pair.c and mesh_manifold.c.
INTERNAL void empty_manifold(Manifold *manifold);
INTERNAL MeshQuery query_at_rest(const World *world, const Shape *shapes[2], const ContactSide sides[2]);
INTERNAL void set_geometry(Manifold *manifold, const MeshManifold *geometry, const ContactSide *mesh,
                           const ContactSide *convex, bool mesh_is_second);

// Gives a contact with a mesh its new geometry. The mesh is always its body `a`.
#include "engine/collision/mesh/contact.h"

float mesh_manifold_mismatch(const Manifold *manifold, const MeshManifold *geometry, const ContactSide *convex) {
  Vec apart = vec_sub(vec_add(manifold->points[0], manifold->points[1]),
                      vec_add(geometry->points[0], geometry->points[geometry->count - 1]));
  return 3 * (1 - vec_dot(manifold->normal, geometry->normal)) +
         0.01F * vec_length(apart) * inverse_or_zero(convex->convex.hull->outer);
}

// Each old point's impulse goes to the nearer new one.
static void move_impulses(Manifold *manifold, const Vec points[2]) {
  float impulses[2] = {0};
  for (int old = 0; old < 2; old++) {
    Vec at = manifold->points[old];
    impulses[vec_distance(points[1], at) < vec_distance(points[0], at)] += manifold->impulses[old];
  }
  memcpy(manifold->impulses, impulses, sizeof impulses);
}

void mesh_manifold_set_points(Manifold *manifold, const MeshManifold *geometry, const ContactSide *mesh,
                              const ContactSide *convex) {
  Vec points[2] = {geometry->points[0], geometry->points[geometry->count - 1]};
  move_impulses(manifold, points);
  memcpy(manifold->points, points, sizeof points);
  manifold->flags = (manifold->flags & ~(uint32_t)MANIFOLD_PAIR) | (geometry->count == 2 ? MANIFOLD_PAIR : 0);
  manifold->angle = convex->angle - mesh->angle;
  manifold->per_turn = convex->convex.hull->outer / (2 * geometry->lifetime);
}

// Gives a contact with a mesh its new geometry. The mesh is always its body `a`.
#include "mesh/contact.h"

float mesh_manifold_mismatch(const Manifold *manifold, const MeshManifold *geometry, const Party *convex) {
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

void mesh_manifold_apply(Manifold *manifold, const MeshManifold *geometry, const MeshQuery *query) {
  const Hull *hull = query->convex.convex.hull;
  Vec points[2] = {geometry->points[0], geometry->points[geometry->count - 1]};
  if (vec_dot(manifold->normal, geometry->normal) < 0.7F) manifold_forget_impulses(manifold);
  move_impulses(manifold, points);
  memcpy(manifold->points, points, sizeof points);
  manifold->body_a = query->mesh.body;
  manifold->body_b = query->convex.body;
  manifold->normal = geometry->normal;
  manifold->anchor = geometry->anchor;
  manifold->radius_a = 0;
  manifold->radius_b = hull->radius;
  manifold->flags &= ~(uint32_t)(MANIFOLD_PAIR | MANIFOLD_CORNERS | MANIFOLD_SWEPT | MANIFOLD_EMPTY);
  manifold->flags |= (geometry->count == 2 ? MANIFOLD_PAIR : 0) | (geometry->is_swept ? MANIFOLD_SWEPT : 0);
  // The pair's own check comes sooner. This one is for a pair that is no longer checked.
  manifold->max_slide = 2 * geometry->lifetime;
  manifold->angle = query->convex.angle - query->mesh.angle;
  manifold->per_turn = hull->outer / (2 * geometry->lifetime);
  if (geometry->is_swept) manifold_hold(manifold);
}

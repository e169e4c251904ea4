// Gives a contact with a mesh its new geometry. The mesh is always its body `a`.
#include "engine/collision/convex/3d/manifold_points.h"
#include "engine/collision/mesh/contact.h"

float mesh_manifold_mismatch(const Manifold *manifold, const MeshManifold *geometry, const ContactSide *convex) {
  int count = point_count(manifold->flags);
  Vec apart = vec_all(0);
  for (int i = 0; i < count; i++) apart = vec_along(apart, *point_at((Manifold *)manifold, i), 1 / (float)count);
  for (int i = 0; i < geometry->count; i++) apart = vec_along(apart, geometry->points[i], -1 / (float)geometry->count);
  return 3 * (1 - vec_dot(manifold->normal, geometry->normal)) +
         0.02F * vec_length(apart) * inverse_or_zero(convex->convex.hull->outer);
}

// Each old point's impulse goes to the nearest new one.
static void move_impulses(Manifold *manifold, const MeshManifold *geometry) {
  float impulses[MAX_CONTACT_POINTS] = {0};
  for (int old = 0; old < point_count(manifold->flags); old++) {
    int nearest = 0;
    float least = FLT_MAX;
    for (int i = 0; i < geometry->count; i++) {
      Vec apart = vec_sub(geometry->points[i], *point_at(manifold, old));
      nearest = vec_dot(apart, apart) < least ? i : nearest;
      least = min_of(vec_dot(apart, apart), least);
    }
    impulses[nearest] += manifold->impulses[old];
  }
  memcpy(manifold->impulses, impulses, sizeof impulses);
}

void mesh_manifold_set_points(Manifold *manifold, const MeshManifold *geometry, const ContactSide *mesh,
                              const ContactSide *convex) {
  (void)mesh;
  move_impulses(manifold, geometry);
  manifold->facet = geometry->facet;
  for (int i = 0; i < MAX_CONTACT_POINTS; i++) *point_at(manifold, i) = geometry->points[i < geometry->count ? i : 0];
  manifold->flags &= ~(uint32_t)(MANIFOLD_COUNT | MANIFOLD_CURVED);
  manifold->flags |= flags_of_count(geometry->count) | (geometry->is_curved ? MANIFOLD_CURVED : 0);
  manifold_set_rotation(manifold, geometry->turn, convex->convex.hull->outer / geometry->lifetime);
}

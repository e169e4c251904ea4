// Gives a contact with a mesh its new geometry. The mesh is always its body `a`.
#include "mesh/contact.h"

static int points_in(const Manifold *manifold) { return 1 + __builtin_popcount(manifold->flags & MANIFOLD_COUNT); }

static Vec point_in(const Manifold *manifold, int i) {
  return i ? manifold->more_points[i - 1].at : manifold->first_point;
}

float mesh_manifold_mismatch(const Manifold *manifold, const MeshManifold *geometry, const Party *convex) {
  int count = points_in(manifold);
  Vec apart = vec_all(0);
  for (int i = 0; i < count; i++) apart = vec_along(apart, point_in(manifold, i), 1 / (float)count);
  for (int i = 0; i < geometry->count; i++) apart = vec_along(apart, geometry->points[i], -1 / (float)geometry->count);
  return 3 * (1 - vec_dot(manifold->normal, geometry->normal)) +
         0.02F * vec_length(apart) * inverse_or_zero(convex->convex.hull->outer);
}

// Each old point's impulse goes to the nearest new one.
static void move_impulses(Manifold *manifold, const MeshManifold *geometry) {
  float impulses[MAX_CONTACT_POINTS] = {0};
  for (int old = 0; old < points_in(manifold); old++) {
    int nearest = 0;
    float least = FLT_MAX;
    for (int i = 0; i < geometry->count; i++) {
      Vec apart = vec_sub(geometry->points[i], point_in(manifold, old));
      nearest = vec_dot(apart, apart) < least ? i : nearest;
      least = min_of(vec_dot(apart, apart), least);
    }
    impulses[nearest] += manifold->impulses[old];
  }
  memcpy(manifold->impulses, impulses, sizeof impulses);
}

void mesh_manifold_apply(Manifold *manifold, const MeshManifold *geometry, const MeshQuery *query) {
  const Hull *hull = query->convex.convex.hull;
  if (vec_dot(manifold->normal, geometry->normal) < 0.7F) manifold_forget_impulses(manifold);
  move_impulses(manifold, geometry);
  manifold->body_a = query->mesh.body;
  manifold->body_b = query->convex.body;
  manifold->normal = geometry->normal;
  manifold->anchor = geometry->anchor;
  manifold->radius_a = 0;
  manifold->radius_b = hull->radius;
  manifold->facet = geometry->facet;
  manifold->first_point = geometry->points[0];
  for (int i = 1; i < MAX_CONTACT_POINTS; i++)
    manifold->more_points[i - 1].at = geometry->points[i < geometry->count ? i : 0];
  manifold->flags &= ~(uint32_t)(MANIFOLD_COUNT | MANIFOLD_CORNERS | MANIFOLD_SWEPT | MANIFOLD_EMPTY | MANIFOLD_CURVED);
  manifold->flags |= MANIFOLD_SECOND * ((1U << (geometry->count - 1)) - 1) | (geometry->is_swept ? MANIFOLD_SWEPT : 0) |
                     (geometry->is_curved ? MANIFOLD_CURVED : 0);
  // The pair's own check comes sooner. This one is for a pair that is no longer checked.
  manifold->max_slide = 2 * geometry->lifetime;
  float per_turn = hull->outer / geometry->lifetime;
  Rot turn = geometry->turn;
  manifold->bearing = (Rot){turn.x * per_turn, turn.y * per_turn, turn.z * per_turn, turn.w * per_turn};
  if (geometry->is_swept) manifold_hold(manifold);
}

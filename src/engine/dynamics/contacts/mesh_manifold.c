// Makes one manifold between a mesh and a convex shape.
#include "engine/collision/convex/manifold.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/contacts/meshes.h"

#define SAME_TOUCH 0.7F // the cosine from which a new normal keeps the old one's impulses

MeshQuery query_at_rest(const World *world, const Shape *shapes[2], const ContactSide sides[2]) {
  int side = shape_is_mesh(shapes[1]);
  return (MeshQuery){.allocator = &world->memory.allocator,
                     .mesh = sides[side],
                     .convex = sides[!side],
                     .margin = metres(world, NEAR),
                     .up = world->state.settings.up,
                     .lift = shape_lift(world, shapes[!side]),
                     .meter = world->state.settings.meter};
}

void set_geometry(Manifold *manifold, const MeshManifold *geometry, const ContactSide *mesh, const ContactSide *convex,
                  bool mesh_is_second) {
  if (vec_dot(manifold->normal, geometry->normal) < SAME_TOUCH) manifold_forget_impulses(manifold);
  mesh_manifold_set_points(manifold, geometry, mesh, convex);
  manifold->body_a = mesh->body;
  manifold->body_b = convex->body;
  manifold->normal = geometry->normal;
  manifold->anchor = geometry->anchor;
  manifold->radius_a = 0;
  manifold->radius_b = convex->convex.hull->radius;
  manifold->flags &= ~(uint32_t)(MANIFOLD_CORNERS | MANIFOLD_SWEPT | MANIFOLD_EMPTY | MANIFOLD_FLIPPED);
  manifold->flags |= (geometry->is_swept ? MANIFOLD_SWEPT : 0) | (mesh_is_second ? MANIFOLD_FLIPPED : 0);
  // The pair's own check comes sooner. This one is for a pair that is no longer checked.
  manifold->max_slide = 2 * geometry->lifetime;
  if (geometry->is_swept) manifold_hold(manifold);
}

void empty_manifold(Manifold *manifold) {
  manifold->flags |= MANIFOLD_EMPTY;
  manifold_forget_impulses(manifold);
  manifold_hold(manifold);
}

// Covers the old manifold's gap, so that a speculative contact is found again.
static float margin_for(const World *world, const Manifold *old, const MeshQuery *query) {
  if (vec_is_zero(old->normal)) return query->margin;
  Pose poses[2];
  for (int side = 0; side < 2; side++) {
    const ContactSide *contact_side = side ? &query->convex : &query->mesh;
    poses[side] = (Pose){frame_apply(contact_side->convex.frame, contact_side->local_center),
                         contact_side->convex.frame.rotation, contact_side->angle};
  }
  WorldManifold touch = manifold_read(old, poses[0], poses[1]);
  float least = query->convex.convex.hull->outer + query->convex.convex.hull->radius;
  for (int i = 0; i < touch.count; i++) least = min_of(least, touch.points[i].gap);
  return metres(world, NEAR) + max_of(least, 0);
}

void mesh_manifold_remake(World *world, Manifold *manifold, const Shape *shapes[2], const ContactSide sides[2]) {
  MeshQuery query = query_at_rest(world, shapes, sides);
  query.margin = margin_for(world, manifold, &query);
  query.is_whole = true;
  MeshManifolds found;
  if (!mesh_collide(&query, &found)) world->worker_failed = true;
  const MeshManifold *best = NULL;
  float least = 1;
  for (int i = 0; i < found.count; i++) {
    float mismatch =
        vec_is_zero(manifold->normal) ? found.at[i].gap : mesh_manifold_mismatch(manifold, &found.at[i], &query.convex);
    best = mismatch < least ? &found.at[i] : best;
    least = min_of(mismatch, least);
  }
  if (best) set_geometry(manifold, best, &query.mesh, &query.convex, shape_is_mesh(shapes[1]));
  else empty_manifold(manifold);
}

// The interface for making and reading manifolds in any dimension.
#pragma once

#include "engine/collision/convex/neighbours.h"
#include "engine/collision/shapes/convex.h"
#if TOPPLE_DIMENSIONS == 2
#include "engine/collision/convex/2d/manifold_record.h"
#else
#include "engine/collision/convex/3d/manifold_record.h"
#endif

// A body's centre and orientation at some moment.
typedef struct {
  Vec center;
  Rot rotation;
  Angle angle;
} Pose;

// One of the two sides of a contact.
typedef struct {
  Convex convex;
  Id body;
  Vec local_center;
  Angle angle;
  const Neighbours *neighbours; // NULL if the shape has no internal edges
} ContactSide;

// A manifold in the world's axes for given poses. The normal points from body `a` to body `b`.
typedef struct {
  Vec normal;
  int count;
  struct {
    Vec arm_a, arm_b; // from each centre to its own surface
    float gap;
  } points[MAX_CONTACT_POINTS];
} WorldManifold;

// Remakes the geometry and carries the impulses over. `a` and `b` are in the contact's order.
// If they are `swept`, they are where they will meet, and the manifold lasts for this step alone.
// It may leave out points that are over `margin` higher than the deepest.
INTERNAL void manifold_make(Manifold *manifold, const ContactSide *a, const ContactSide *b, float meter, float margin,
                            bool swept);
INTERNAL WorldManifold manifold_read(const Manifold *manifold, Pose a, Pose b);

static inline void manifold_expire(Manifold *manifold) { manifold->max_slide = -1; }
static inline bool manifold_is_expired(const Manifold *manifold) { return manifold->max_slide < 0; }

// A conveyor belt runs round its part, with the side that faces `up` going towards the part's +x. It is stored as the
// negated angular velocity of a roller of unit radius.
static inline Spin belt_spin(float surface_speed, Rot rotation, Vec scale, Vec up) {
  Vec along = vec_all(0), above = vec_all(0);
  along.x = scale.x < 0 ? -1 : 1;
  above.y = scale.y * up.y < 0 ? -1 : 1;
  return spin_scale(spin_turned(vec_cross(along, above), rotation), surface_speed);
}
// The velocity of a belt's surface where its outward normal is `normal`.
static inline Vec belt_velocity(Spin belt, Vec normal) { return spin_cross(spin_scale(belt, -1), normal); }

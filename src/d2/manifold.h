// Makes a manifold from two hulls, and reads one back.
#pragma once

#include "d2/records.h"
#include "d2/seam.h"

enum { MAX_CONTACT_POINTS = 2 };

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
  const Neighbours *neighbours; // NULL if the shape has no seams
} Party;

// A manifold in a pose, from its body `a` to its body `b`.
typedef struct {
  Vec normal;
  int count;
  struct {
    Vec arm_a, arm_b; // from each centre to its own surface
    float gap;
  } points[MAX_CONTACT_POINTS];
} Touch;

// Remakes the geometry and carries the impulses over. `a` and `b` are in the contact's order.
// If they are `swept`, they are where they will meet, and the manifold lasts for this step alone.
INTERNAL void manifold_make(Manifold *manifold, const Party *a, const Party *b, float meter, bool swept);
INTERNAL Touch manifold_read(const Manifold *manifold, Pose a, Pose b);

static inline void manifold_expire(Manifold *manifold) { manifold->max_slide = -1; }
static inline bool manifold_is_expired(const Manifold *manifold) { return manifold->max_slide < 0; }
// Keeps it as it is for one step, however the bodies have moved.
static inline void manifold_hold(Manifold *manifold) {
  manifold->max_slide = FLT_MAX;
  manifold->per_turn = 0;
}

static inline void manifold_forget_impulses(Manifold *manifold) {
  manifold->impulses[0] = manifold->impulses[1] = manifold->friction_impulse = manifold->rolling_impulse = 0;
}

// A belt runs round its part, with the side that faces `up` going towards the part's +x.
static inline float belt_speed(float surface_speed, Vec scale, Vec up) {
  return scale.x * scale.y * up.y > 0 ? surface_speed : -surface_speed;
}
// The velocity of a belt's surface where its outward normal is `normal`.
static inline Vec belt_velocity(float speed, Vec normal) { return vec_scale(vec_perp(normal), -speed); }

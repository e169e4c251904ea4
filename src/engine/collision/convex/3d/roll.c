// A manifold's points are fixed in its bodies, but a round shape touches with whichever side faces the other.
#include "engine/collision/convex/3d/manifold.h"

#define LEVEL 0.002F          // the sine below which a direction is along an axis
#define OBLIQUE 0.01F         // the sine from which it is neither parallel nor perpendicular to it
#define RIM_DEFORMATION 0.04F // radians of lead, reached at a roll of one radian a second
#define MAX_LEAD 0.4F         // radians

static bool is_oblique(const Hull *hull, Vec normal) {
  Vec axis = hull_outwards(hull, vec_xyz(0, 1, 0));
  return fabsf(vec_dot(axis, normal)) > OBLIQUE && vec_length(vec_cross(axis, normal)) > OBLIQUE;
}

bool manifold_is_on_rim(const Manifold *manifold, const Hull *a, const Hull *b) {
  return (a->kind == HULL_CYLINDER && is_oblique(a, manifold->normal)) ||
         (b->kind == HULL_CYLINDER &&
          is_oblique(b, rot_undo(angle_wrap(manifold->relative_rotation), manifold->normal)));
}

// The rotation about `axis` that aligns `from` with `to`, as seen along that axis.
static Rot heading_change(Vec axis, Vec from, Vec to) {
  from = vec_flatten(from, axis);
  to = vec_flatten(to, axis);
  float squares[2] = {vec_dot(from, from), vec_dot(to, to)};
  if (min_of(squares[0], squares[1]) < square(LEVEL)) return ANGLE_ZERO;
  float cosine = vec_dot(from, to), sine = vec_dot(vec_cross(from, to), axis), whole = sqrtf(squares[0] * squares[1]);
  Vec part = vec_scale(axis, cosine > 0 ? sine : whole - cosine);
  return angle_wrap((Rot){part.x, part.y, part.z, cosine > 0 ? whole + cosine : sine});
}

static Vec axis_of_contact_side(const ContactSide *contact_side) {
  return hull_outwards(contact_side->convex.hull, vec_xyz(0, 1, 0));
}

static void turn_about_hull(const ContactSide *contact_side, Rot turn, Vec *point) {
  Vec center = vec_sub(contact_side->convex.hull->center, contact_side->local_center);
  *point = vec_add(center, rot_apply(turn, vec_sub(*point, center)));
}

// How far round the rim the contact points are put ahead of the lowest. They go to where that will be in the middle of
// the next substep, or their impulse would lag and add energy. A real rim also deforms, and so bears its load farther
// ahead; without that a coin would spin for ever. An upright wheel has no lead. The vectors are in the frame of the
// cylinder's body.
static Rot rim_lead(Vec axis, Vec normal, Spin spin, float substep) {
  float lean = vec_dot(axis, normal), about_axis = vec_dot(spin, axis), about_normal = vec_dot(spin, normal);
  float precession = (about_normal - lean * about_axis) / max_of(1 - lean * lean, square(LEVEL));
  float angle = clamp_to(lean * precession * substep / 2, -MAX_LEAD, MAX_LEAD) +
                RIM_DEFORMATION * fabsf(lean) * clamp_to(lean * about_normal - about_axis, -1, 1);
  Vec part = vec_scale(axis, angle / 2);
  return angle_wrap((Rot){part.x, part.y, part.z, 1});
}

// The manifold's relative rotation says where the normal was in b's frame when the points were placed.
void manifold_roll(Manifold *manifold, const ContactSide sides[2], const Turning *turning) {
  HullKind a = sides[0].convex.hull->kind, b = sides[1].convex.hull->kind;
  if (a > HULL_CYLINDER && b != HULL_CYLINDER) return;
  Rot angles[2];
  for (int side = 0; side < 2; side++) angles[side] = angle_product(turning->turns[side], sides[side].angle);
  Vec before = rot_undo(angle_wrap(manifold->relative_rotation), manifold->normal);
  if (a == HULL_POINT) {
    manifold->normal = rot_undo(angles[0], turning->normal);
  } else if (a <= HULL_CYLINDER) {
    Rot turn = heading_change(axis_of_contact_side(&sides[0]), manifold->normal, rot_undo(angles[0], turning->normal));
    manifold->normal = vec_unit(rot_apply(turn, manifold->normal));
    turn_about_hull(&sides[0], turn, &manifold->anchor);
  }
  manifold->relative_rotation = rot_relative(angles[0], angles[1]);
  manifold_expire(manifold);
  if (b != HULL_CYLINDER) return;
  Vec axis = axis_of_contact_side(&sides[1]), normal = rot_undo(manifold->relative_rotation, manifold->normal);
  Rot lead = rim_lead(axis, normal, rot_undo(angles[1], turning->spin), turning->substep);
  Rot turn = heading_change(axis, before, rot_apply(lead, normal));
  manifold->relative_rotation = angle_product(manifold->relative_rotation, angle_inverse(lead));
  turn_about_hull(&sides[1], turn, &manifold->first_point);
  for (int i = 0; i < 3; i++) turn_about_hull(&sides[1], turn, &manifold->more_points[i].at);
}

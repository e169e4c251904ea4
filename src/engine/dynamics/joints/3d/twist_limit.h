// The coordinate that a ball joint's twist limits act on, in lanes. At a swing of 180 degrees the twist is undefined,
// and near that pole its Jacobian is unbounded. So there the coordinate is blended towards the middle of the limits.
#pragma once

#include "engine/math/3d/swing_twist.h"

#define POLE_RADIUS 0.25F // the limits loosen once cos(swing / 2) is under this, which is past 151 degrees
#define MIN_COSINE 1e-6F  // of half the twist, so that a twist of 180 degrees still has a gradient

typedef struct {
  Lanes value;
  Vecs gradient; // its angular Jacobian, in the base's axes
} LimitedTwist;

// For limits less than a turn apart. From their middle the twist is 2 atan(x / w), and near the pole w^2 is raised.
// Taking |w| for w leaves no jump where the tip slides through the pole along a limit. The coordinate comes out
// mirrored about the middle, which the limits cannot tell.
LANES_INLINE LimitedTwist twist_within_a_turn(Quads turn, Lanes middle) {
  Lanes cosine, sine;
  lanes_cos_sin(0.5F * lanes_wrap_angle(middle), &cosine, &sine);
  Quads q = rotations_product(turn, (Quads){-sine, splat(0), splat(0), cosine});
  q.w = choose(less(lanes_abs(q.w), splat(MIN_COSINE)), splat(MIN_COSINE), q.w);
  Lanes nearness = lanes_max(1.0F - (q.w * q.w + q.x * q.x) * (1 / (POLE_RADIUS * POLE_RADIUS)), splat(0));
  Lanes raised = lanes_sqrt(q.w * q.w + 0.5F * POLE_RADIUS * POLE_RADIUS * nearness * nearness);
  Lanes scale = 1.0F / (raised * (raised * raised + q.x * q.x));
  Vecs by_x = vecs_scale((Vecs){q.w, q.z, -q.y}, (raised * raised + nearness * q.x * q.x) * scale);
  return (LimitedTwist){middle + 2.0F * lanes_atan2(q.x, raised),
                        vecs_along(by_x, vecs_in(q), (1.0F - nearness) * q.w * q.x * scale)};
}

// For wider limits, which count whole turns. The twist's distance from their middle fades to zero at the pole.
LANES_INLINE LimitedTwist twist_of_many_turns(const SwingTwist *found, Lanes middle) {
  Lanes off = found->twist - middle, cosine, sine;
  lanes_cos_sin(0.5F * found->swing, &cosine, &sine);
  Lanes fade = lanes_min(cosine * (1 / POLE_RADIUS), splat(1));
  Lanes slope = only(less(fade, splat(1)), (-0.5F / POLE_RADIUS) * sine * off);
  Lanes across = sine / lanes_max(cosine, splat(POLE_RADIUS));
  const Lanes *swing_axis = found->swing_axis;
  return (LimitedTwist){
      middle + fade * off,
      {fade, across * swing_axis[1] + slope * swing_axis[0], slope * swing_axis[1] - across * swing_axis[0]}};
}

LANES_INLINE LimitedTwist limited_twist(Quads turn, const SwingTwist *found, Lanes low, Lanes high) {
  Lanes middle = 0.5F * low + 0.5F * high;
  Mask is_narrow = less(high - low, splat(2 * PI_F));
  LimitedTwist narrow = twist_within_a_turn(turn, middle);
  if (!any(~is_narrow)) return narrow;
  LimitedTwist wide = twist_of_many_turns(found, middle);
  return (LimitedTwist){choose(is_narrow, narrow.value, wide.value),
                        vecs_choose(is_narrow, narrow.gradient, wide.gradient)};
}

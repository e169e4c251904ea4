// A joint's coordinates and their Jacobians in given poses, at the width of the including file. They are the offset
// of the tip's anchor along three axes; the twist and the swing of the tip from the base; the size of that swing; and
// turns about the world's axes, which have a rate but no value.
#pragma once

#include "d3/records.h"
#include "d3/twist.h"

#include "generic/jacobian.h"

typedef struct {
  Vecs shift; // since the step began
  Quads rotation;
} Poses;

typedef struct {
  Vecs between; // the centres, as the step began
  Vecs anchors[2];
  Quads axes[2], line_axes;
  Lanes angle; // the latest twist, which counts whole turns
} JointFrames;

LANES_INLINE void joint_frames_load(const BodyState *states, const char *rigs, const Places *places,
                                    JointFrames *frames, Places bodies[2]) {
  const char *centers = (const char *)states + BODY_CENTER;
  Quads head = gather(rigs + RIG_BODIES, places);
  bodies[0] = places_of(as_ints(head.x), sizeof(BodyState));
  bodies[1] = places_of(as_ints(head.y), sizeof(BodyState));
  frames->between = vecs_sub(vecs_in(gather(centers, &bodies[1])), vecs_in(gather(centers, &bodies[0])));
  frames->anchors[0] = vecs_in(gather(rigs + RIG_BASE_ANCHOR, places));
  frames->anchors[1] = vecs_in(gather(rigs + RIG_TIP_ANCHOR, places));
  frames->axes[0] = gather(rigs + RIG_BASE_AXES, places);
  frames->axes[1] = gather(rigs + RIG_TIP_AXES, places);
  frames->line_axes = gather(rigs + RIG_LINE_AXES, places);
  frames->angle = head.w;
}

LANES_INLINE Coordinates offset_along(Vecs axis, Vecs apart, const Vecs arms[2]) {
  Vecs base = vecs_cross(arms[0], axis), tip = vecs_cross(arms[1], axis);
  return (Coordinates){{{axis.x, axis.y, axis.z}, {{base.x, base.y, base.z}, {tip.x, tip.y, tip.z}}},
                       vecs_dot(apart, axis)};
}

LANES_INLINE Coordinates turn_about(Vecs axis, Lanes value) {
  return (Coordinates){{{splat(0), splat(0), splat(0)}, {{axis.x, axis.y, axis.z}, {axis.x, axis.y, axis.z}}}, value};
}

// With the tip's axis at a = (cos s, n sin s) in the base's axes, a spin w changes the twist by w . (x + a) / (1 +
// a.x), and component i of the swing by w . (e_i + n_i ((s cot s - 1) n - s x)).
LANES_INLINE void turn_geometry(uint32_t flags, const JointFrames *frames, const Poses *base, const Poses *tip,
                                JointGeometry *out) {
  Quads base_axes = rotations_product(base->rotation, frames->axes[0]);
  Twisting found = split_turn(base_axes, rotations_product(tip->rotation, frames->axes[1]), frames->angle);
  Bases axes = bases_of(base_axes);
  Lanes stretch = 1.0F / lanes_max(1.0F + found.axis.x, splat(0.1F)), swing = found.swing;
  out->at[TWIST] =
      turn_about(bases_apply(&axes, (Vecs){splat(1), found.axis.y * stretch, found.axis.z * stretch}), found.twist);
  Lanes toward[2] = {found.lean[1], -found.lean[0]}, sine = found.axis.y * toward[0] + found.axis.z * toward[1];
  Lanes bend = lanes_max(only(less(splat(1e-3F), swing), swing * found.axis.x / lanes_max(sine, splat(1e-4F)) - 1.0F),
                         splat(-20));
  Vecs skew = bases_apply(&axes, (Vecs){-swing, bend * toward[0], bend * toward[1]});
  for (int i = 0; i < 2; i++)
    out->at[SWING + i] = turn_about(vecs_along(axes.axes[1 + i], skew, toward[i]), swing * found.lean[i]);
  if (flags & RIG_CONE)
    out->at[CONE] = turn_about(bases_apply(&axes, (Vecs){splat(0), found.lean[0], found.lean[1]}), swing);
  for (int i = 0; i < 3 && flags & RIG_FRICTION; i++) out->at[ABOUT_WORLD + i] = turn_about(world_axis(i), splat(0));
}

LANES_INLINE void joint_geometry(uint32_t flags, const JointFrames *frames, const Poses *base, const Poses *tip,
                                 JointGeometry *out) {
  Vecs between = vecs_add(frames->between, vecs_sub(tip->shift, base->shift));
  Vecs arms[2] = {vecs_rotate(base->rotation, frames->anchors[0]), vecs_rotate(tip->rotation, frames->anchors[1])};
  Vecs apart = vecs_add(between, vecs_sub(arms[1], arms[0]));
  Bases line = {{world_axis(0), world_axis(1), world_axis(2)}};
  if (flags & RIG_RADIAL) {
    Lanes inverse_length = lanes_inverse_or_zero(vecs_length(apart));
    Vecs axis = vecs_choose(positive(inverse_length), vecs_scale(apart, inverse_length), world_axis(0));
    Vecs across = tangent_of(axis);
    line = (Bases){{axis, across, vecs_cross(axis, across)}};
  } else if (rig_has_base_axes(flags)) {
    line = bases_of(rotations_product(base->rotation, frames->line_axes));
    arms[0] = vecs_add(between, arms[1]);
  }
  FOR_AXES(i) out->at[ALONG + i] = offset_along(line.axes[i], apart, arms);
  out->at[TWIST].value = frames->angle;
  if (flags & RIG_TURNS) turn_geometry(flags, frames, base, tip, out);
  FOR_ENDS(end) {
    out->arms[end][0] = arms[end].x;
    out->arms[end][1] = arms[end].y;
    out->arms[end][2] = arms[end].z;
  }
}

#if LANES == 1
static inline Poses poses_of(const BodyState *state, Vec center, Angle angle, Rot rotation) {
  (void)angle;
  return (Poses){vecs_at(vec_sub(center, state->center).raw), {rotation.x, rotation.y, rotation.z, rotation.w}};
}
#endif

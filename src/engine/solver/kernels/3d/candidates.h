// The candidate filter's lower bound on the distance between two 3D shapes, by SAT on oriented boxes round their cores:
//
//   extent(n) = sum over the box's axes of half_i |dot(axis_i, n)|
//   gap       = max over n of (|dot(n, center_b - center_a)| - extent_a(n) - extent_b(n)) - radius_a - radius_b
//
// n is the line between the centres (where the outer radius caps the extent), 6 face normals or 9 edge cross products.
#pragma once

#include "engine/collision/shapes/3d/hull_record.h"
#include "engine/dynamics/joints/jacobian.h"
#include "engine/solver/kernels/3d/kernels.h"

#define MIN_EDGE_SINE_SQUARED 1e-3F // the squared sine below which rounding would spoil the axis of two edges

// In the world. A hull that has no box of its own is a ball.
typedef struct {
  Vecs center, half;
  Quads rotation;
  Lanes radius, outer;
} OrientedBoxes;

#define HULL_FLOAT(member) (offsetof(Hull, member) / sizeof(float))

LANES_INLINE OrientedBoxes load_boxes(const CandidateFilter *filter, const Places *shapes, const Places *bodies) {
  const char *states = (const char *)filter->states;
  Lanes hull[sizeof(Hull) / sizeof(float)];
  gather_lines(filter->hulls, shapes, sizeof(Hull), hull);
  Mask has_box = at_most(lanes_of_ints(as_ints(hull[HULL_FLOAT(kind)])), splat(HULL_BOX));
  Quads rotation = gather(states + BODY_ROTATION, bodies);
  Quads own = vecs_with(vecs_only(has_box, vecs_at(&hull[HULL_FLOAT(rotation)])),
                        choose(has_box, hull[HULL_FLOAT(rotation.w)], splat(1)));
  Lanes outer = hull[HULL_FLOAT(outer)];
  return (OrientedBoxes){
      vecs_add(gather_vecs(states + BODY_ORIGIN, bodies), vecs_rotate(rotation, vecs_at(&hull[HULL_FLOAT(center)]))),
      vecs_only(has_box, vecs_at(&hull[HULL_FLOAT(half)])), rotations_product(rotation, own),
      hull[HULL_FLOAT(radius)] + only(~has_box, outer), only(has_box, outer)};
}

LANES_INLINE Vecs vecs_abs(Vecs v) { return (Vecs){lanes_abs(v.x), lanes_abs(v.y), lanes_abs(v.z)}; }

// The widest gap so far, and its axis in either sense.
typedef struct {
  Lanes gap;
  Vecs axis;
} Widest;

LANES_INLINE void try_axis(Widest *widest, Lanes gap, Vecs axis) {
  widest->axis = vecs_choose(less(widest->gap, gap), axis, widest->axis);
  widest->gap = lanes_max(widest->gap, gap);
}

// SAT, in the first box's axes.
LANES_INLINE void try_faces_and_edges(const OrientedBoxes boxes[2], const Bases *turn, Vecs between, Widest *widest) {
  Lanes first[3], second[3], offset[3], cosines[3][3], sizes[3][3]; // by the second's axis, and then the first's
  set_three(first, boxes[0].half);
  set_three(second, boxes[1].half);
  set_three(offset, between);
  FOR_AXES(j) {
    set_three(cosines[j], turn->axes[j]);
    set_three(sizes[j], vecs_abs(turn->axes[j]));
  }
  FOR_AXES(i) {
    Lanes across = second[0] * sizes[0][i] + second[1] * sizes[1][i] + second[2] * sizes[2][i];
    try_axis(widest, lanes_abs(offset[i]) - (first[i] + across), world_axis(i));
    across = vecs_dot(boxes[0].half, vecs_at(sizes[i]));
    try_axis(widest, lanes_abs(vecs_dot(between, turn->axes[i])) - (second[i] + across), turn->axes[i]);
  }
  FOR_AXES(i) FOR_AXES(j) {
    int next = (i + 1) % 3, last = (i + 2) % 3;
    Lanes squared = cosines[j][next] * cosines[j][next] + cosines[j][last] * cosines[j][last];
    Lanes scale = 1.0F / lanes_sqrt(lanes_max(squared, splat(MIN_EDGE_SINE_SQUARED))), axis[3];
    Lanes apart = lanes_abs(offset[last] * cosines[j][next] - offset[next] * cosines[j][last]) -
                  (first[next] * sizes[j][last] + first[last] * sizes[j][next]) -
                  (second[(j + 1) % 3] * sizes[(j + 2) % 3][i] + second[(j + 2) % 3] * sizes[(j + 1) % 3][i]);
    axis[i] = splat(0);
    axis[next] = -cosines[j][last] * scale;
    axis[last] = cosines[j][next] * scale;
    try_axis(widest, choose(less(splat(MIN_EDGE_SINE_SQUARED), squared), apart * scale, splat(-FLT_MAX)),
             vecs_at(axis));
  }
}

LANES_INLINE Lanes separate_boxes(const CandidateFilter *filter, const Places shapes[2], const Places bodies[2],
                                  Lanes normal[3]) {
  OrientedBoxes boxes[2] = {load_boxes(filter, &shapes[0], &bodies[0]), load_boxes(filter, &shapes[1], &bodies[1])};
  Quads back = rotations_inverse(boxes[0].rotation);
  Bases turn = bases_of(rotations_product(back, boxes[1].rotation));
  Vecs between = vecs_rotate(back, vecs_sub(boxes[1].center, boxes[0].center));
  Lanes length = vecs_length(between);
  Vecs line = vecs_scale(between, lanes_inverse_or_zero(length));
  Lanes extents = lanes_min(vecs_dot(boxes[0].half, vecs_abs(line)), boxes[0].outer) +
                  lanes_min(vecs_dot(boxes[1].half, vecs_abs(bases_undo(&turn, line))), boxes[1].outer);
  Widest widest = {length - extents, line};
  Mask has_faces = positive(boxes[0].outer + boxes[1].outer);
  if (any(has_faces)) {
    Widest found = widest;
    try_faces_and_edges(boxes, &turn, between, &found);
    try_axis(&widest, choose(has_faces, found.gap, widest.gap), found.axis);
  }
  Lanes sense = choose(less(vecs_dot(between, widest.axis), splat(0)), splat(-1), splat(1));
  set_three(normal, vecs_rotate(boxes[0].rotation, vecs_scale(widest.axis, sense)));
  return widest.gap - (boxes[0].radius + boxes[1].radius);
}

// The candidate filter's lower bound on the distance between two 2D shapes, by SAT on oriented boxes round their cores:
//
//   extent(n) = min(sum over the box's axes of half_i |dot(axis_i, n)|, outer radius)
//   gap       = max over n of (|dot(n, center_b - center_a)| - extent_a(n) - extent_b(n)) - radius_a - radius_b
#pragma once

#include "engine/collision/shapes/2d/hull_record.h"
#include "engine/solver/kernels/2d/kernels.h"

// In the world.
typedef struct {
  Vecs center, axis, half;
  Lanes radius, outer;
} OrientedBoxes;

LANES_INLINE OrientedBoxes load_boxes(const CandidateFilter *filter, const Places *shapes, const Places *bodies) {
  const char *states = (const char *)filter->states;
  Quads head = gather(filter->hulls, shapes), box = gather(filter->hulls + offsetof(Hull, half), shapes);
  Vecs rotation = second_half(gather(states + BODY_POSE, bodies)),
       origin = first_half(gather(states + BODY_ORIGIN, bodies));
  return (OrientedBoxes){vecs_add(origin, vecs_rotate(rotation, second_half(head))),
                         vecs_rotate(rotation, second_half(box)), first_half(box), head.y,
                         gather_float(filter->hulls, shapes, offsetof(Hull, outer))};
}

LANES_INLINE Lanes extent_along(const OrientedBoxes *box, Vecs direction) {
  return lanes_min(box->half.x * lanes_abs(vecs_dot(box->axis, direction)) +
                       box->half.y * lanes_abs(vecs_cross(box->axis, direction)),
                   box->outer);
}

// Tries the line between the centres, and the four faces.
LANES_INLINE Lanes separate_boxes(const CandidateFilter *filter, const Places shapes[2], const Places bodies[2],
                                  Lanes normal[2]) {
  OrientedBoxes boxes[2] = {load_boxes(filter, &shapes[0], &bodies[0]), load_boxes(filter, &shapes[1], &bodies[1])};
  Vecs between = vecs_sub(boxes[1].center, boxes[0].center);
  Lanes length = lanes_sqrt(vecs_dot(between, between));
  Vecs best = vecs_scale(between, lanes_inverse_or_zero(length));
  Lanes gap = length - (extent_along(&boxes[0], best) + extent_along(&boxes[1], best));
#pragma GCC unroll 4
  for (int face = 0; face < 4; face++) {
    const OrientedBoxes *own = &boxes[face / 2];
    Vecs axis = own->axis;
    Lanes half = own->half.x;
    if (face % 2) {
      axis = (Vecs){-axis.y, axis.x};
      half = own->half.y;
    }
    Lanes apart = lanes_abs(vecs_dot(between, axis)) - (half + extent_along(&boxes[1 - face / 2], axis));
    best = vecs_choose(less(gap, apart), axis, best);
    gap = lanes_max(gap, apart);
  }
  Lanes sense = choose(less(vecs_dot(between, best), splat(0)), splat(-1), splat(1));
  normal[0] = best.x * sense;
  normal[1] = best.y * sense;
  return gap - (boxes[0].radius + boxes[1].radius);
}

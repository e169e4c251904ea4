#include "engine/collision/shapes/3d/primitive.h"

enum { QUARTER_STEPS = 6, RING_SIZE = 4 * (QUARTER_STEPS + 1) };

// A rounded box is a sum of eight terms, by which axes are rounded: the core, slabs, cylinders and a ball.
MassData primitive_mass_data(const Primitive *primitive) {
  static const double BALL_MEASURE[] = {1, 2, PI, 4 * PI / 3}, MEAN_OFFSET[] = {0, 0.5, 4 / (3 * PI), 0.375};
  double radius = primitive->radius, volume = 0, squares[3] = {0};
  for (uint32_t rounded = 0; rounded < 8; rounded++) {
    int count = (int)((rounded & 1) + (rounded >> 1 & 1) + (rounded >> 2));
    double part = BALL_MEASURE[count];
    for (int axis = 0; axis < 3; axis++) part *= rounded >> axis & 1 ? radius : 2.0 * primitive->half.raw[axis];
    volume += part;
    for (int axis = 0; axis < 3; axis++) {
      double half = primitive->half.raw[axis];
      squares[axis] +=
          part * (rounded >> axis & 1 ? half * (half + 2 * MEAN_OFFSET[count] * radius) + radius * radius / (count + 2)
                                      : half * half / 3);
    }
  }
  if (volume == 0) return (MassData){0};
  Vec mean = vec_xyz((float)(squares[0] / volume), (float)(squares[1] / volume), (float)(squares[2] / volume));
  if (primitive->kind == HULL_CYLINDER) {
    volume *= PI / 4;
    mean.x = mean.z = square(primitive->half.x) / 4;
  }
  return (MassData){(float)volume, vec_all(0), {mean.y + mean.z, mean.x + mean.z, mean.x + mean.y, 0, 0, 0}};
}

static float quarter_cosine(int step) {
  Lanes cosine, sine;
  lanes_cos_sin(splat(PI_F / 2 * (float)step / QUARTER_STEPS), &cosine, &sine);
  return step == QUARTER_STEPS ? 0 : first_lane(cosine);
}

// A rectangle grown by a radius, anticlockwise from above.
static void add_ring(ShapeScratch *scratch, Vec half, float radius, float height) {
  for (int i = 0; i < RING_SIZE; i++) {
    int quarter = i / (QUARTER_STEPS + 1), step = i % (QUARTER_STEPS + 1);
    if (quarter & 1) step = QUARTER_STEPS - step;
    float x = half.x + radius * quarter_cosine(step), z = half.z + radius * quarter_cosine(QUARTER_STEPS - step);
    array_push(scratch->memory, scratch->surface.points,
               vec_xyz(quarter == 1 || quarter == 2 ? -x : x, height, quarter < 2 ? -z : z));
  }
}

// Drops repeated corners, and then the face too if fewer than three are left.
static void add_distinct_face(ShapeScratch *scratch, const int *corners, int count) {
  Polyhedron *surface = &scratch->surface;
  int start = surface->corners.count;
  for (int i = 0, before = count - 1; i < count; before = i++) {
    if (!vec_is_zero(vec_sub(surface->points.at[corners[i]], surface->points.at[corners[before]])))
      array_push(scratch->memory, surface->corners, corners[i]);
  }
  if (surface->corners.count - start < 3) surface->corners.count = start;
  else polyhedron_end_face(scratch->memory, surface);
}

void primitive_surface(ShapeScratch *scratch, const Primitive *primitive) {
  polyhedron_clear(&scratch->surface);
  int steps = primitive->radius > 0 ? QUARTER_STEPS : 0, rings = 2 * (steps + 1);
  for (int ring = 0; ring < rings; ring++) {
    int step = ring <= steps ? steps - ring : ring - steps - 1;
    float height =
        (primitive->half.y + primitive->radius * quarter_cosine(QUARTER_STEPS - step)) * (ring <= steps ? 1.0F : -1.0F);
    if (primitive->kind == HULL_CYLINDER) add_ring(scratch, vec_all(0), primitive->half.x, height);
    else add_ring(scratch, primitive->half, primitive->radius * quarter_cosine(step), height);
  }
  int top[RING_SIZE], bottom[RING_SIZE];
  for (int i = 0; i < RING_SIZE; i++) {
    top[i] = i;
    bottom[i] = rings * RING_SIZE - 1 - i;
    for (int ring = 0, next = (i + 1) % RING_SIZE; ring < rings - 1; ring++) {
      int above = ring * RING_SIZE, below = above + RING_SIZE;
      add_distinct_face(scratch, (int[]){above + i, below + i, below + next, above + next}, 4);
    }
  }
  add_distinct_face(scratch, top, RING_SIZE);
  add_distinct_face(scratch, bottom, RING_SIZE);
}

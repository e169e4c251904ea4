// The convex hull of points, by Quickhull (Barber, Dobkin and Huhdanpaa). The points are snapped to a grid so that
// every test is exact. The farthest is always added next, so stopping at the limit on corners leaves a good
// approximation.
#include "engine/collision/shapes/3d/polyhedron.h"

enum { GRID_SIZE = 1 << 20, NO_POINT = -1 }; // three differences multiply within 63 bits

#define FLUSH 6.0 // cells: a point this near to a plane is in it

static bool snap_to_grid(ShapeScratch *scratch) {
  const Points *given = &scratch->given;
  if (given->count < 4) return false;
  Box box = box_at(given->at[0]);
  for (int i = 1; i < given->count; i++) box = box_union(box, box_at(given->at[i]));
  Vec size = box_size(box);
  if (!(vec_smallest(size) > 1e-6F * vec_largest(size))) return false;
  array_resize(scratch->memory, scratch->grid, given->count);
  for (int i = 0; i < given->count; i++) {
    scratch->grid.at[i] = (GridPoint){.next = NO_POINT, .mark = -1};
    for (int axis = 0; axis < 3; axis++)
      scratch->grid.at[i].at[axis] =
          (int32_t)(((double)given->at[i].raw[axis] - box.min.raw[axis]) / size.raw[axis] * (GRID_SIZE - 1) + 0.5);
  }
  return true;
}

static Wide grid_point(const ShapeScratch *scratch, int point) {
  const int32_t *at = scratch->grid.at[point].at;
  return (Wide){at[0], at[1], at[2]};
}

static HullFacet facet_through(const ShapeScratch *scratch, int a, int b, int c) {
  Wide from = grid_point(scratch, a);
  Wide normal = wide_cross(wide_sub(grid_point(scratch, b), from), wide_sub(grid_point(scratch, c), from));
  return (HullFacet){.corners = {a, b, c},
                     .outside = NO_POINT,
                     .farthest = NO_POINT,
                     .face = -1,
                     .normal = {(int64_t)normal.x, (int64_t)normal.y, (int64_t)normal.z},
                     .area = wide_length(normal)};
}

// The signed distance from the facet's plane, in cells. Its sign is exact.
static double height_over(const ShapeScratch *scratch, const HullFacet *facet, int point) {
  const int32_t *from = scratch->grid.at[facet->corners[0]].at, *to = scratch->grid.at[point].at;
  int64_t volume = 0;
  for (int axis = 0; axis < 3; axis++) volume += facet->normal[axis] * (to[axis] - from[axis]);
  return volume == 0 ? 0 : (double)volume / facet->area;
}

// Adds the point to the outside set of the facet that it is highest above, of those from `first` on.
static void assign_outside_point(ShapeScratch *scratch, int first, int point) {
  HullFacet *best = NULL;
  double highest = FLUSH;
  for (int i = first; i < scratch->facets.count; i++) {
    double height = height_over(scratch, &scratch->facets.at[i], point);
    if (height <= highest) continue;
    highest = height;
    best = &scratch->facets.at[i];
  }
  if (!best) return;
  scratch->grid.at[point].next = best->outside;
  best->outside = point;
  if (best->farthest == NO_POINT || highest > height_over(scratch, best, best->farthest)) best->farthest = point;
}

// How far a point is from the point, line or plane through the first `known` corners.
static double distance_from_span(const ShapeScratch *scratch, const int corners[4], int known, int point) {
  Wide from = grid_point(scratch, corners[0]), spoke = wide_sub(grid_point(scratch, point), from);
  if (known <= 1) return wide_length(spoke);
  if (known == 2) return wide_length(wide_cross(spoke, wide_unit(wide_sub(grid_point(scratch, corners[1]), from))));
  HullFacet base = facet_through(scratch, corners[0], corners[1], corners[2]);
  return fabs(height_over(scratch, &base, point));
}

static bool begin_with_tetrahedron(ShapeScratch *scratch) {
  int corners[4] = {0};
  for (int known = 0; known < 4; known++) {
    int best = NO_POINT;
    double farthest = FLUSH;
    for (int point = 0; point < scratch->grid.count; point++) {
      double distance = distance_from_span(scratch, corners, known, point);
      best = distance > farthest ? point : best;
      farthest = distance > farthest ? distance : farthest;
    }
    if (best == NO_POINT) return false;
    corners[known] = best;
  }
  HullFacet base = facet_through(scratch, corners[0], corners[1], corners[2]);
  bool is_above = height_over(scratch, &base, corners[3]) > 0;
  int ring[3] = {corners[0], corners[is_above ? 1 : 2], corners[is_above ? 2 : 1]};
  scratch->facets.count = 0;
  for (int i = 0; i < 3; i++) {
    HullFacet side = facet_through(scratch, ring[i], ring[(i + 1) % 3], corners[3]);
    memcpy(side.beside, (int32_t[]){3, (i + 1) % 3, (i + 2) % 3}, sizeof side.beside);
    array_push(scratch->memory, scratch->facets, side);
  }
  base = facet_through(scratch, ring[0], ring[2], ring[1]);
  memcpy(base.beside, (int32_t[]){2, 1, 0}, sizeof base.beside);
  array_push(scratch->memory, scratch->facets, base);
  for (int point = 0; point < scratch->grid.count; point++) assign_outside_point(scratch, 0, point);
  return true;
}

static int edge_from(const HullFacet *facet, int corner) {
  return facet->corners[0] == corner ? 0 : facet->corners[1] == corner ? 1 : 2;
}

// Replaces the facets that the point sees with a cone from it to their horizon.
static void add_apex(ShapeScratch *scratch, int seen, int apex) {
  Ids *gone = &scratch->stack;
  int first_new = scratch->facets.count;
  gone->count = 0;
  scratch->facets.at[seen].is_gone = true;
  array_push(scratch->memory, *gone, seen);
  for (int i = 0; i < 3 * gone->count; i++) {
    const HullFacet *facet = &scratch->facets.at[gone->at[i / 3]];
    int from = facet->corners[i % 3], to = facet->corners[(i + 1) % 3], beyond = facet->beside[i % 3];
    HullFacet *neighbour = &scratch->facets.at[beyond];
    if (neighbour->is_gone) continue;
    if (height_over(scratch, neighbour, apex) > 0) {
      neighbour->is_gone = true;
      array_push(scratch->memory, *gone, beyond);
      continue;
    }
    HullFacet made = facet_through(scratch, from, to, apex);
    made.beside[0] = beyond;
    neighbour->beside[edge_from(neighbour, to)] = scratch->grid.at[from].mark = scratch->facets.count;
    array_push(scratch->memory, scratch->facets, made);
  }
  for (int i = first_new; i < scratch->facets.count; i++) {
    int next = scratch->grid.at[scratch->facets.at[i].corners[1]].mark;
    scratch->facets.at[i].beside[1] = next;
    scratch->facets.at[next].beside[2] = i;
  }
  for (int i = 0; i < gone->count; i++) {
    for (int point = scratch->facets.at[gone->at[i]].outside, next; point != NO_POINT; point = next) {
      next = scratch->grid.at[point].next;
      assign_outside_point(scratch, first_new, point);
    }
  }
}

static bool add_farthest(ShapeScratch *scratch) {
  int best = -1;
  double highest = 0;
  for (int i = 0; i < scratch->facets.count; i++) {
    const HullFacet *facet = &scratch->facets.at[i];
    double height = facet->is_gone || facet->farthest == NO_POINT ? 0 : height_over(scratch, facet, facet->farthest);
    best = height > highest ? i : best;
    highest = height > highest ? height : highest;
  }
  if (best >= 0) add_apex(scratch, best, scratch->facets.at[best].farthest);
  return best >= 0;
}

// A facet joins only if the face stays a disc, with one outline.
static bool may_join(const ShapeScratch *scratch, const HullFacet *seed, const HullFacet *facet) {
  int shared = 0, known = 0;
  for (int i = 0; i < 3; i++) {
    if (fabs(height_over(scratch, seed, facet->corners[i])) > FLUSH) return false;
    shared += scratch->facets.at[facet->beside[i]].face == seed->face;
    known += scratch->grid.at[facet->corners[i]].mark == seed->face;
  }
  return shared < 3 && known == shared + 1;
}

static void join_face(ShapeScratch *scratch, int index, int face) {
  HullFacet *facet = &scratch->facets.at[index];
  facet->face = face;
  for (int i = 0; i < 3; i++) scratch->grid.at[facet->corners[i]].mark = face;
  array_push(scratch->memory, scratch->stack, index);
}

// Merges the facets in the seed's plane into one face, and adds its outline, as indices of given points.
static void merge_coplanar_facets(ShapeScratch *scratch, int seed) {
  Polyhedron *surface = &scratch->surface;
  const HullFacet *facets = scratch->facets.at;
  int face = surface->ends.count, start = NO_POINT;
  scratch->stack.count = 0;
  join_face(scratch, seed, face);
  for (int i = 0; i < 3 * scratch->stack.count; i++) {
    int beyond = facets[scratch->stack.at[i / 3]].beside[i % 3];
    if (facets[beyond].face < 0 && may_join(scratch, &facets[seed], &facets[beyond])) join_face(scratch, beyond, face);
  }
  for (int i = 0; i < 3 * scratch->stack.count; i++) {
    const HullFacet *facet = &facets[scratch->stack.at[i / 3]];
    if (facets[facet->beside[i % 3]].face == face) continue;
    start = facet->corners[i % 3];
    scratch->grid.at[start].next = facet->corners[(i + 1) % 3];
  }
  int corner = start;
  do {
    array_push(scratch->memory, surface->corners, corner);
    corner = scratch->grid.at[corner].next;
  } while (corner != start);
  polyhedron_end_face(scratch->memory, surface);
}

static void unmark_points(ShapeScratch *scratch) {
  for (int i = 0; i < scratch->grid.count; i++) scratch->grid.at[i].mark = -1;
}

// The largest facets have the most accurate planes, and so go first.
static void merge_facets(ShapeScratch *scratch) {
  unmark_points(scratch);
  for (;;) {
    int seed = -1;
    for (int i = 0; i < scratch->facets.count; i++) {
      const HullFacet *facet = &scratch->facets.at[i];
      if (!facet->is_gone && facet->face < 0 && (seed < 0 || facet->area > scratch->facets.at[seed].area)) seed = i;
    }
    if (seed < 0) return;
    merge_coplanar_facets(scratch, seed);
  }
}

static void keep_used_points(ShapeScratch *scratch) {
  Polyhedron *surface = &scratch->surface;
  unmark_points(scratch);
  for (int i = 0; i < surface->corners.count; i++) {
    GridPoint *point = &scratch->grid.at[surface->corners.at[i]];
    if (point->mark < 0) {
      point->mark = surface->points.count;
      array_push(scratch->memory, surface->points, scratch->given.at[surface->corners.at[i]]);
    }
    surface->corners.at[i] = point->mark;
  }
}

bool polyhedron_quickhull(ShapeScratch *scratch) {
  polyhedron_clear(&scratch->surface);
  if (!snap_to_grid(scratch) || !begin_with_tetrahedron(scratch)) return false;
  for (int corners = 4; corners < MAX_HULL_POINTS && add_farthest(scratch);) corners++;
  merge_facets(scratch);
  keep_used_points(scratch);
  return scratch->surface.ends.count >= 4;
}

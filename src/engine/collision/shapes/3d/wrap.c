// The convex hull of points, by Quickhull (Barber, Dobkin and Huhdanpaa). The points are put on a grid so
// that every test is exact, and the farthest is always added next, so a hull cut short is a good one.
#include "engine/collision/shapes/3d/polyhedron.h"

enum { GRID_SIZE = 1 << 20, NO_POINT = -1 }; // three differences multiply within 63 bits

#define FLUSH 6.0 // cells: a point this near to a plane is in it

static bool snap_to_grid(Workshop *shop) {
  const Points *given = &shop->given;
  if (given->count < 4) return false;
  Box box = box_at(given->at[0]);
  for (int i = 1; i < given->count; i++) box = box_union(box, box_at(given->at[i]));
  Vec size = box_size(box);
  if (!(vec_smallest(size) > 1e-6F * vec_largest(size))) return false;
  array_resize(shop->memory, shop->grid, given->count);
  for (int i = 0; i < given->count; i++) {
    shop->grid.at[i] = (GridPoint){.next = NO_POINT, .mark = -1};
    for (int axis = 0; axis < 3; axis++)
      shop->grid.at[i].at[axis] =
          (int32_t)(((double)given->at[i].raw[axis] - box.min.raw[axis]) / size.raw[axis] * (GRID_SIZE - 1) + 0.5);
  }
  return true;
}

static Wide grid_point(const Workshop *shop, int point) {
  const int32_t *at = shop->grid.at[point].at;
  return (Wide){at[0], at[1], at[2]};
}

static HullFacet facet_through(const Workshop *shop, int a, int b, int c) {
  Wide from = grid_point(shop, a);
  Wide normal = wide_cross(wide_sub(grid_point(shop, b), from), wide_sub(grid_point(shop, c), from));
  return (HullFacet){.corners = {a, b, c},
                     .outside = NO_POINT,
                     .farthest = NO_POINT,
                     .face = -1,
                     .normal = {(int64_t)normal.x, (int64_t)normal.y, (int64_t)normal.z},
                     .area = wide_length(normal)};
}

// In cells, and with the exact sign.
static double height_over(const Workshop *shop, const HullFacet *facet, int point) {
  const int32_t *from = shop->grid.at[facet->corners[0]].at, *to = shop->grid.at[point].at;
  int64_t volume = 0;
  for (int axis = 0; axis < 3; axis++) volume += facet->normal[axis] * (to[axis] - from[axis]);
  return volume == 0 ? 0 : (double)volume / facet->area;
}

// Gives the point to the facet that it is highest above, of those from `first` on.
static void hand_over(Workshop *shop, int first, int point) {
  HullFacet *best = NULL;
  double highest = FLUSH;
  for (int i = first; i < shop->facets.count; i++) {
    double height = height_over(shop, &shop->facets.at[i], point);
    if (height <= highest) continue;
    highest = height;
    best = &shop->facets.at[i];
  }
  if (!best) return;
  shop->grid.at[point].next = best->outside;
  best->outside = point;
  if (best->farthest == NO_POINT || highest > height_over(shop, best, best->farthest)) best->farthest = point;
}

// How far a point is from the flat through the first `known` corners.
static double distance_from_flat(const Workshop *shop, const int corners[4], int known, int point) {
  Wide from = grid_point(shop, corners[0]), spoke = wide_sub(grid_point(shop, point), from);
  if (known <= 1) return wide_length(spoke);
  if (known == 2) return wide_length(wide_cross(spoke, wide_unit(wide_sub(grid_point(shop, corners[1]), from))));
  HullFacet base = facet_through(shop, corners[0], corners[1], corners[2]);
  return fabs(height_over(shop, &base, point));
}

static bool begin_with_tetrahedron(Workshop *shop) {
  int corners[4] = {0};
  for (int known = 0; known < 4; known++) {
    int best = NO_POINT;
    double farthest = FLUSH;
    for (int point = 0; point < shop->grid.count; point++) {
      double distance = distance_from_flat(shop, corners, known, point);
      best = distance > farthest ? point : best;
      farthest = distance > farthest ? distance : farthest;
    }
    if (best == NO_POINT) return false;
    corners[known] = best;
  }
  HullFacet base = facet_through(shop, corners[0], corners[1], corners[2]);
  bool is_above = height_over(shop, &base, corners[3]) > 0;
  int ring[3] = {corners[0], corners[is_above ? 1 : 2], corners[is_above ? 2 : 1]};
  shop->facets.count = 0;
  for (int i = 0; i < 3; i++) {
    HullFacet side = facet_through(shop, ring[i], ring[(i + 1) % 3], corners[3]);
    memcpy(side.beside, (int32_t[]){3, (i + 1) % 3, (i + 2) % 3}, sizeof side.beside);
    array_push(shop->memory, shop->facets, side);
  }
  base = facet_through(shop, ring[0], ring[2], ring[1]);
  memcpy(base.beside, (int32_t[]){2, 1, 0}, sizeof base.beside);
  array_push(shop->memory, shop->facets, base);
  for (int point = 0; point < shop->grid.count; point++) hand_over(shop, 0, point);
  return true;
}

static int edge_from(const HullFacet *facet, int corner) {
  return facet->corners[0] == corner ? 0 : facet->corners[1] == corner ? 1 : 2;
}

// Replaces the facets that the point sees with a cone from it to their horizon.
static void add_apex(Workshop *shop, int seen, int apex) {
  Ids *gone = &shop->stack;
  int first_new = shop->facets.count;
  gone->count = 0;
  shop->facets.at[seen].is_gone = true;
  array_push(shop->memory, *gone, seen);
  for (int i = 0; i < 3 * gone->count; i++) {
    const HullFacet *facet = &shop->facets.at[gone->at[i / 3]];
    int from = facet->corners[i % 3], to = facet->corners[(i + 1) % 3], beyond = facet->beside[i % 3];
    HullFacet *neighbour = &shop->facets.at[beyond];
    if (neighbour->is_gone) continue;
    if (height_over(shop, neighbour, apex) > 0) {
      neighbour->is_gone = true;
      array_push(shop->memory, *gone, beyond);
      continue;
    }
    HullFacet made = facet_through(shop, from, to, apex);
    made.beside[0] = beyond;
    neighbour->beside[edge_from(neighbour, to)] = shop->grid.at[from].mark = shop->facets.count;
    array_push(shop->memory, shop->facets, made);
  }
  for (int i = first_new; i < shop->facets.count; i++) {
    int next = shop->grid.at[shop->facets.at[i].corners[1]].mark;
    shop->facets.at[i].beside[1] = next;
    shop->facets.at[next].beside[2] = i;
  }
  for (int i = 0; i < gone->count; i++) {
    for (int point = shop->facets.at[gone->at[i]].outside, next; point != NO_POINT; point = next) {
      next = shop->grid.at[point].next;
      hand_over(shop, first_new, point);
    }
  }
}

static bool add_farthest(Workshop *shop) {
  int best = -1;
  double highest = 0;
  for (int i = 0; i < shop->facets.count; i++) {
    const HullFacet *facet = &shop->facets.at[i];
    double height = facet->is_gone || facet->farthest == NO_POINT ? 0 : height_over(shop, facet, facet->farthest);
    best = height > highest ? i : best;
    highest = height > highest ? height : highest;
  }
  if (best >= 0) add_apex(shop, best, shop->facets.at[best].farthest);
  return best >= 0;
}

// A facet joins only if the face stays a disc, with one outline.
static bool may_join(const Workshop *shop, const HullFacet *seed, const HullFacet *facet) {
  int shared = 0, known = 0;
  for (int i = 0; i < 3; i++) {
    if (fabs(height_over(shop, seed, facet->corners[i])) > FLUSH) return false;
    shared += shop->facets.at[facet->beside[i]].face == seed->face;
    known += shop->grid.at[facet->corners[i]].mark == seed->face;
  }
  return shared < 3 && known == shared + 1;
}

static void join_face(Workshop *shop, int index, int face) {
  HullFacet *facet = &shop->facets.at[index];
  facet->face = face;
  for (int i = 0; i < 3; i++) shop->grid.at[facet->corners[i]].mark = face;
  array_push(shop->memory, shop->stack, index);
}

// Spreads a face over the facets in the seed's plane, and adds its outline, as indices of given points.
static void spread_face(Workshop *shop, int seed) {
  Polyhedron *surface = &shop->surface;
  const HullFacet *facets = shop->facets.at;
  int face = surface->ends.count, start = NO_POINT;
  shop->stack.count = 0;
  join_face(shop, seed, face);
  for (int i = 0; i < 3 * shop->stack.count; i++) {
    int beyond = facets[shop->stack.at[i / 3]].beside[i % 3];
    if (facets[beyond].face < 0 && may_join(shop, &facets[seed], &facets[beyond])) join_face(shop, beyond, face);
  }
  for (int i = 0; i < 3 * shop->stack.count; i++) {
    const HullFacet *facet = &facets[shop->stack.at[i / 3]];
    if (facets[facet->beside[i % 3]].face == face) continue;
    start = facet->corners[i % 3];
    shop->grid.at[start].next = facet->corners[(i + 1) % 3];
  }
  int corner = start;
  do {
    array_push(shop->memory, surface->corners, corner);
    corner = shop->grid.at[corner].next;
  } while (corner != start);
  polyhedron_end_face(shop->memory, surface);
}

static void unmark_points(Workshop *shop) {
  for (int i = 0; i < shop->grid.count; i++) shop->grid.at[i].mark = -1;
}

// The largest facets have the surest planes, and so go first.
static void merge_facets(Workshop *shop) {
  unmark_points(shop);
  for (;;) {
    int seed = -1;
    for (int i = 0; i < shop->facets.count; i++) {
      const HullFacet *facet = &shop->facets.at[i];
      if (!facet->is_gone && facet->face < 0 && (seed < 0 || facet->area > shop->facets.at[seed].area)) seed = i;
    }
    if (seed < 0) return;
    spread_face(shop, seed);
  }
}

static void keep_used_points(Workshop *shop) {
  Polyhedron *surface = &shop->surface;
  unmark_points(shop);
  for (int i = 0; i < surface->corners.count; i++) {
    GridPoint *point = &shop->grid.at[surface->corners.at[i]];
    if (point->mark < 0) {
      point->mark = surface->points.count;
      array_push(shop->memory, surface->points, shop->given.at[surface->corners.at[i]]);
    }
    surface->corners.at[i] = point->mark;
  }
}

bool polyhedron_wrap(Workshop *shop) {
  polyhedron_clear(&shop->surface);
  if (!snap_to_grid(shop) || !begin_with_tetrahedron(shop)) return false;
  for (int corners = 4; corners < MAX_HULL_POINTS && add_farthest(shop);) corners++;
  merge_facets(shop);
  keep_used_points(shop);
  return shop->surface.ends.count >= 4;
}

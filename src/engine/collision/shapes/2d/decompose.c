// Cuts a polygon into triangles by clipping ears, shortest cut first, and then heals every cut that
// convexity does not need (Hertel and Mehlhorn's method).
#include "engine/collision/shapes/2d/polygon.h"

void pieces_add(Workshop *shop, const Vec *points, int count) {
  Pieces *pieces = &shop->pieces;
  int start = pieces->points.count;
  array_resize(shop->memory, pieces->points, (int64_t)start + count);
  memcpy(pieces->points.at + start, points, (size_t)count * sizeof *points);
  array_push(shop->memory, pieces->ends, start + count);
}

static Vec start_of(const Workshop *shop, int edge) { return shop->outline.at[shop->edges.at[edge].from]; }

static void join_edges(Workshop *shop, int first, int second) {
  shop->edges.at[first].next = second;
  shop->edges.at[second].previous = first;
}

// The corners are in a k-d tree. Of any run of them, the middle one divides the rest, unless they are this few.
enum { LEAF_CORNERS = 12 };

static void build_corner_tree(Workshop *shop, TreeCorner *corners, int count) {
  if (count <= LEAF_CORNERS) return;
  Box bounds = box_at(corners[0].point);
  for (int i = 1; i < count; i++) bounds = box_union(bounds, box_at(corners[i].point));
  int axis = vec_largest_axis(box_size(bounds)), middle = count / 2;
  Ranking *order = &shop->order;
  array_resize(shop->memory, *order, count);
  for (int i = 0; i < count; i++) order->at[i] = (Ranked){float_rank(corners[i].point.raw[axis]), corners[i].index};
  ranking_sort(shop->memory, order);
  for (int i = 0; i < count; i++) corners[i] = (TreeCorner){shop->outline.at[order->at[i].id], order->at[i].id};
  corners[middle].bounds = bounds;
  build_corner_tree(shop, corners, middle);
  build_corner_tree(shop, corners + middle + 1, count - middle - 1);
}

typedef struct {
  Vec points[3];
  int32_t indices[3];
  Box bounds;
} Ear;

static bool ear_overlaps(const Ear *ear, Box box) {
  if (!box_overlaps(ear->bounds, box)) return false;
  for (int i = 0; i < 3; i++) {
    Vec from = ear->points[i], to = ear->points[index_after(i, 3)];
    Vec leftmost = vec_xy(to.y > from.y ? box.min.x : box.max.x, to.x > from.x ? box.max.y : box.min.y);
    if (turning(from, to, leftmost) < 0) return false;
  }
  return true;
}

static bool blocks_ear(const Workshop *shop, const Ear *ear, const TreeCorner *corner) {
  int32_t index = corner->index;
  return !shop->is_clipped.at[index] && index != ear->indices[0] && index != ear->indices[1] &&
         index != ear->indices[2] && ear_overlaps(ear, box_at(corner->point));
}

static bool any_blocks_ear(const Workshop *shop, const Ear *ear, const TreeCorner *corners, int count) {
  if (count <= LEAF_CORNERS) {
    for (int i = 0; i < count; i++) {
      if (blocks_ear(shop, ear, &corners[i])) return true;
    }
    return false;
  }
  int middle = count / 2;
  return ear_overlaps(ear, corners[middle].bounds) &&
         (blocks_ear(shop, ear, &corners[middle]) || any_blocks_ear(shop, ear, corners, middle) ||
          any_blocks_ear(shop, ear, corners + middle + 1, count - middle - 1));
}

// The triangle at the start of an edge.
static Ear ear_at(const Workshop *shop, int edge) {
  const HalfEdge *edges = shop->edges.at;
  Ear ear = {.indices = {edges[edges[edge].previous].from, edges[edge].from, edges[edges[edge].next].from}};
  for (int i = 0; i < 3; i++) ear.points[i] = shop->outline.at[ear.indices[i]];
  ear.bounds = polygon_bounds(ear.points, 3);
  return ear;
}

// Shorter cuts come first. An ear whose neighbour has been clipped since it was queued has another key.
static uint64_t ear_key(const Ear *ear) {
  Vec cut = vec_sub(ear->points[2], ear->points[0]);
  return (uint64_t)float_rank(vec_dot(cut, cut)) << 32 | (uint32_t)ear->indices[2] << 16 | (uint32_t)ear->indices[0];
}

static void queue_ear(Workshop *shop, int edge) {
  Ear ear = ear_at(shop, edge);
  if (turning(ear.points[0], ear.points[1], ear.points[2]) > 0)
    ranking_heap_push(shop->memory, &shop->order, (Ranked){ear_key(&ear), edge});
}

// If rounding has left the ring no ear, any edge of it will do.
static int best_ear(Workshop *shop, int ring) {
  while (shop->order.count > 0) {
    Ranked queued = ranking_heap_pop(&shop->order);
    Ear ear = ear_at(shop, queued.id);
    bool is_in_ring = !shop->is_clipped.at[ear.indices[1]] && !shop->is_clipped.at[ear.indices[2]];
    if (is_in_ring && ear_key(&ear) == queued.key && !any_blocks_ear(shop, &ear, shop->corners.at, shop->corners.count))
      return queued.id;
  }
  return ring;
}

// The cut's two sides are `cut`, which closes the ear, and `cut + 1`, which stays in the ring.
static void clip_ear(Workshop *shop, int edge, int cut) {
  HalfEdge *edges = shop->edges.at;
  int before = edges[edge].previous, after = edges[edge].next;
  edges[cut].from = edges[after].from;
  edges[cut + 1].from = edges[before].from;
  join_edges(shop, edges[before].previous, cut + 1);
  join_edges(shop, cut + 1, after);
  join_edges(shop, edge, cut);
  join_edges(shop, cut, before);
  shop->is_clipped.at[edges[edge].from] = true;
  queue_ear(shop, cut + 1);
  queue_ear(shop, after);
}

static bool convex_without(const Workshop *shop, int side, int other_side) {
  const HalfEdge *edges = shop->edges.at;
  return turning(start_of(shop, edges[side].previous), start_of(shop, side),
                 start_of(shop, edges[edges[other_side].next].next)) >= 0;
}

static void heal_cut(Workshop *shop, int cut) {
  HalfEdge *edges = shop->edges.at;
  if (!convex_without(shop, cut, cut + 1) || !convex_without(shop, cut + 1, cut)) return;
  join_edges(shop, edges[cut].previous, edges[cut + 1].next);
  join_edges(shop, edges[cut + 1].previous, edges[cut].next);
  edges[cut].from = edges[cut + 1].from = -1;
}

static void collect_piece(Workshop *shop, int edge) {
  shop->spare.count = 0;
  for (; shop->edges.at[edge].from >= 0; edge = shop->edges.at[edge].next) {
    array_push(shop->memory, shop->spare, start_of(shop, edge));
    shop->edges.at[edge].from = -1;
  }
  int count = polygon_tidy(shop->spare.at, shop->spare.count);
  if (count >= 3) pieces_add(shop, shop->spare.at, count);
}

void outline_decompose(Workshop *shop) {
  int count = shop->outline.count, total = count + 2 * (count - 3);
  shop->pieces.points.count = shop->pieces.ends.count = 0;
  if (count <= 3 || polygon_is_convex(shop->outline.at, count)) {
    pieces_add(shop, shop->outline.at, count);
    return;
  }
  array_resize(shop->memory, shop->edges, total);
  array_resize(shop->memory, shop->corners, count);
  array_resize(shop->memory, shop->is_clipped, count);
  for (int i = 0; i < count; i++) {
    shop->edges.at[i] = (HalfEdge){i, index_after(i, count), index_before(i, count)};
    shop->corners.at[i] = (TreeCorner){shop->outline.at[i], i};
    shop->is_clipped.at[i] = false;
  }
  build_corner_tree(shop, shop->corners.at, count);
  shop->order.count = 0;
  for (int i = 0; i < count; i++) queue_ear(shop, i);
  for (int cut = count; cut < total; cut += 2) clip_ear(shop, best_ear(shop, cut - 1), cut);
  for (int cut = total - 2; cut >= count; cut -= 2) heal_cut(shop, cut);
  for (int edge = 0; edge < total; edge++) {
    if (shop->edges.at[edge].from >= 0) collect_piece(shop, edge);
  }
  if (shop->pieces.ends.count > 0) return;
  // Every piece was thinner than floats can tell, but the whole must still be something to hit.
  outline_wrap(shop);
  pieces_add(shop, shop->outline.at, shop->outline.count);
}

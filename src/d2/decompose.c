// Cuts a polygon into triangles by clipping ears, shortest cut first, and then heals every cut that
// convexity does not need (Hertel and Mehlhorn's method).
#include "d2/polygon.h"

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

static void rate_ear(Workshop *shop, int edge) {
  HalfEdge *edges = shop->edges.at;
  int before = edges[edge].previous, after = edges[edge].next;
  Vec a = start_of(shop, before), b = start_of(shop, edge), c = start_of(shop, after);
  edges[edge].ear = INFINITY;
  if (turning(a, b, c) <= 0) return;
  Box bounds = box_union(box_at(a), box_union(box_at(b), box_at(c)));
  for (int other = edges[after].next; other != before; other = edges[other].next) {
    Vec p = start_of(shop, other);
    if (box_holds(bounds, box_at(p)) && turning(a, b, p) >= 0 && turning(b, c, p) >= 0 && turning(c, a, p) >= 0) return;
  }
  edges[edge].ear = vec_dot(vec_sub(c, a), vec_sub(c, a));
}

static int best_ear(const Workshop *shop, int ring) {
  const HalfEdge *edges = shop->edges.at;
  int best = ring;
  for (int edge = edges[ring].next; edge != ring; edge = edges[edge].next) {
    if (edges[edge].ear < edges[best].ear) best = edge;
  }
  return best;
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
  rate_ear(shop, cut + 1);
  rate_ear(shop, after);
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
  for (int i = 0; i < count; i++) shop->edges.at[i] = (HalfEdge){i, index_after(i, count), index_before(i, count), 0};
  for (int i = 0; i < count; i++) rate_ear(shop, i);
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

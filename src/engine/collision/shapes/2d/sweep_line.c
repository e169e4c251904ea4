// A line sweeps over an outline from left to right. Two edges that cross are neighbours along it just before they do,
// so only neighbours are tested (Shamos and Hoey's method). An edge is named by the corner that it starts from.
#include "engine/collision/shapes/2d/polygon.h"

typedef struct {
  Vec left, right;
} SweptEdge;

static SweptEdge swept_edge(const Points *outline, int edge) {
  Vec from = outline->at[edge], to = outline->at[index_after(edge, outline->count)];
  return point_rank(from) < point_rank(to) ? (SweptEdge){from, to} : (SweptEdge){to, from};
}

// Positive for a point above the edge.
static double side_of_edge(const Points *outline, int edge, Vec point) {
  SweptEdge ends = swept_edge(outline, edge);
  return orient2d(ends.left, ends.right, point);
}

static bool straddles(const Points *outline, int edge, int other) {
  SweptEdge ends = swept_edge(outline, edge);
  return side_of_edge(outline, other, ends.left) * side_of_edge(outline, other, ends.right) < 0;
}

// Tests the edge at `place` on the line against the one below it. Edges that only touch are found at their corner.
static bool neighbours_cross(const ShapeScratch *scratch, int place) {
  if (place == 0 || place >= scratch->swept_edges.count) return false;
  int below = scratch->swept_edges.at[place - 1], above = scratch->swept_edges.at[place];
  return straddles(&scratch->outline, below, above) && straddles(&scratch->outline, above, below);
}

static int count_edges_below(const ShapeScratch *scratch, Vec point) {
  int low = 0;
  for (int high = scratch->swept_edges.count; low < high;) {
    int middle = (low + high) / 2;
    if (side_of_edge(&scratch->outline, scratch->swept_edges.at[middle], point) > 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Puts the edges that begin at a corner in place of those that end there. Returns false if it finds two that meet.
static bool sweep_past(ShapeScratch *scratch, int corner) {
  const Points *outline = &scratch->outline;
  Ids *line = &scratch->swept_edges;
  Vec point = outline->at[corner];
  Id own[2] = {index_before(corner, outline->count), corner}, beginning[2] = {0};
  int begun = 0, place = count_edges_below(scratch, point), end = place;
  for (; end < line->count && side_of_edge(outline, line->at[end], point) == 0; end++) {
    if (line->at[end] != own[0] && line->at[end] != own[1]) return false;
  }
  bool is_first_higher = side_of_edge(outline, own[0], outline->at[index_after(corner, outline->count)]) < 0;
  for (int i = 0; i < 2; i++) {
    Id edge = own[i ^ is_first_higher];
    if (point_rank(swept_edge(outline, edge).left) == point_rank(point)) beginning[begun++] = edge;
  }
  memmove(line->at + place + begun, line->at + end, (size_t)(line->count - end) * sizeof(Id));
  memcpy(line->at + place, beginning, (size_t)begun * sizeof(Id));
  line->count += begun - (end - place);
  return !neighbours_cross(scratch, place) && !neighbours_cross(scratch, place + begun);
}

bool outline_crosses_itself(ShapeScratch *scratch) {
  int count = scratch->outline.count;
  Ranking *order = &scratch->order;
  array_resize(scratch->memory, *order, count);
  for (int i = 0; i < count; i++) order->at[i] = (Ranked){point_rank(scratch->outline.at[i]), i};
  ranking_sort(scratch->memory, order);
  array_reserve(scratch->memory, scratch->swept_edges, count);
  scratch->swept_edges.count = 0;
  for (int i = 0; i < count; i++) {
    if ((i > 0 && order->at[i].key == order->at[i - 1].key) || !sweep_past(scratch, order->at[i].id)) return true;
  }
  return false;
}

#include "app/solids/raster.h"

// The samples of one row that a patch may cover.
typedef struct {
  Lanes *nearness;
  Ints *surfaces;
  int left, right;
  float offset, y, favour;
} Span;

LANES_INLINE void keep_nearer(const Span *span, int group, Mask hit, Lanes nearness, Ints surface) {
  Mask nearer = hit & less(span->nearness[group], nearness * span->favour);
  span->nearness[group] = choose(nearer, nearness, span->nearness[group]);
  if (span->surfaces) span->surfaces[group] = (nearer & surface) | (~nearer & span->surfaces[group]);
}

LANES_INLINE void fill_face(const Span *span, const Patch *patch, int32_t surface) {
  vec3s plane = patch->nearness;
  float start = plane.x * span->offset + plane.y * span->y + plane.z;
  Lanes left = splat((float)span->left), right = splat((float)span->right);
  int first = span->left / GROUP, last = (span->right - 1) / GROUP;
  Lanes column = (float)(first * GROUP) + LANE_NUMBERS;
  for (int group = first; group <= last; group++, column += (float)GROUP)
    keep_nearer(span, group, at_most(left, column) & less(column, right), start + plane.x * column,
                surface + (Ints){0});
}

// Where rays are inside something, in multiples of their lengths.
typedef struct {
  Lanes enters, leaves;
  Mask is_hit, is_end;
} Crossing;

// Of a ball about the origin. It goes by the rays' nearest points, which loses no precision however far they start.
LANES_INLINE Crossing cross_ball(Wide from, Wide ray, float radius) {
  Lanes per_length = 1 / (wide_dot(ray, ray) + 1e-12F), middle = -wide_dot(from, ray) * per_length;
  Wide nearest = wide_add_scaled(from, ray, middle);
  Lanes room = square(radius) - wide_dot(nearest, nearest), half = lanes_root(room * per_length);
  return (Crossing){middle - half, middle + half, positive(room)};
}

// Rays start at `from`, relative to the rod's start.
LANES_INLINE Crossing cross_rod(Wide from, Wide ray, const Rod *rod) {
  Wide axis = wide(rod->axis);
  Lanes height = wide_dot(from, axis), climb = wide_dot(ray, axis);
  Crossing tube = cross_ball(wide_add_scaled(from, axis, -height), wide_add_scaled(ray, axis, -climb), rod->radius);
  if (!any(tube.is_hit)) return tube;
  if (!rod->has_flat_ends) {
    Lanes nearest = lanes_clamp(height + climb * tube.enters, 0, rod->length);
    return cross_ball(wide_add_scaled(from, axis, -nearest), ray, rod->radius);
  }
  Lanes per_climb = 1 / choose(less(lanes_abs(climb), splat(1e-12F)), splat(1e-12F), climb);
  Lanes at_start = -height * per_climb, at_end = (rod->length - height) * per_climb;
  Lanes between = lanes_min(at_start, at_end), enters = lanes_max(tube.enters, between);
  Lanes leaves = lanes_min(tube.leaves, lanes_max(at_start, at_end));
  return (Crossing){enters, leaves, tube.is_hit & less(enters, leaves), less(tube.enters, between)};
}

LANES_INLINE void fill_rod(const Span *span, const Lens *lens, Rod rod, int32_t surface) {
  float per_column = 1 / lens->focal.x, start = span->offset - lens->middle.x;
  Wide from = wide(glms_vec3_negate(rod.start));
  Wide ray = {.y = splat((span->y - lens->middle.y) / lens->focal.y), .z = splat(1)};
  for (int group = span->left / GROUP; group * GROUP < span->right; group++) {
    ray.x = ((float)(group * GROUP) + start + LANE_NUMBERS) * per_column;
    Crossing crossing = rod.length > 0 ? cross_rod(from, ray, &rod) : cross_ball(from, ray, rod.radius);
    Mask hit = crossing.is_hit & less(splat(lens->nearest), crossing.enters);
    if (any(hit)) keep_nearer(span, group, hit, 1 / crossing.enters, surface - crossing.is_end);
  }
}

// The first column whose sample is at or past each `x`.
LANES_INLINE Ints column_from(const Band *band, const Patch *patch, Lanes x) {
  Lanes place = lanes_clamp(x - band->offsets, (float)patch->left, (float)patch->right);
  Ints whole = lanes_truncate(place);
  return whole - less(lanes_of_ints(whole), place);
}

void raster_patch(const Band *band, const Sheet *sheet, Id id) {
  const Patch *patch = &sheet->patches.at[id];
  const Border *borders = sheet->borders.at + patch->first_border;
  int top = max_int(patch->top, band->top), bottom = min_int(patch->bottom, band->top + BAND_ROWS);
  for (int first = top - top % GROUP; first < bottom; first += GROUP) {
    Lanes y = (float)first + 0.5F + LANE_NUMBERS, low = splat(-FLT_MAX), high = splat(FLT_MAX);
    for (const Border *border = borders; border < borders + patch->border_count; border++) {
      Lanes x = border->x + border->slope * (y - border->y);
      if (border->inward.x > 0) low = lanes_max(low, x);
      if (border->inward.x < 0) high = lanes_min(high, x);
    }
    Ints left = column_from(band, patch, low), right = column_from(band, patch, high);

    for (int i = max_int(top - first, 0); i < min_int(bottom - first, GROUP); i++) {
      if (left[i] >= right[i]) continue;
      int start = (first + i - band->top) * band->groups;
      Span span = {band->nearness + start,
                   band->surfaces ? band->surfaces + start : NULL,
                   left[i],
                   right[i],
                   band->offsets[i],
                   y[i],
                   band->favour};
      if (patch->is_rod) fill_rod(&span, &sheet->lens, patch->rod, 2 * id);
      else fill_face(&span, patch, 2 * id);
    }
  }
}

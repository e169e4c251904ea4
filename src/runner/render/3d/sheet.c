#include "runner/render/3d/sheet.h"

#include <stdlib.h>

#include "base/scalar.h"

typedef struct {
  Sheet *sheet;
  const Stage *stage;
  const Lens *lens;
  Memory *memory;
  int32_t prop;
  unsigned cutting; // a bit for each of the lens's planes that may cut the prop
} Projector;

typedef struct {
  vec2s low, high;
} Extent;

// The first sample whose middle is at or past a coordinate.
static int32_t sample_from(float coordinate, int count) {
  return (int32_t)ceilf(clamp_to(coordinate - 0.5F, 0, (float)count));
}

static bool place_region(const Projector *projector, Extent extent, Region *region) {
  const Lens *lens = projector->lens;
  region->prop = projector->prop;
  region->top = sample_from(extent.low.y, lens->rows);
  region->bottom = sample_from(extent.high.y, lens->rows);
  // A sample may lie anywhere across its column.
  region->left = sample_from(extent.low.x - 0.5F, lens->columns);
  region->right = sample_from(extent.high.x + 0.5F, lens->columns);
  region->first_border = projector->sheet->borders.count;
  return region->top < region->bottom && region->left < region->right;
}

static void keep_region(const Projector *projector, Region *region) {
  region->border_count = projector->sheet->borders.count - region->first_border;
  array_push(projector->memory, projector->sheet->regions, *region);
}

// The inside is on the right of one who walks it. Measured from its upper end, so that neighbours leave no crack.
static void add_border(const Projector *projector, vec2s from, vec2s to) {
  float column_per_row = projector->lens->focal.x / projector->lens->focal.y;
  float dx = to.x - from.x, dy = to.y - from.y, length = sqrtf(square(dx) + square(dy * column_per_row));
  if (!(length > 1e-3F)) return;
  vec2s upper = dy > 0 ? from : to, inward = {{-dy * column_per_row / length, dx * column_per_row / length}};
  array_push(projector->memory, projector->sheet->borders, (Border){upper.x, upper.y, dy != 0 ? dx / dy : 0, inward});
}

static double corner_clearance(vec4s plane, const Corner *corner) {
  return plane.x * corner->at[0] + plane.y * corner->at[1] + plane.z * corner->at[2] + plane.w;
}

static Corner corner_between(const Corner *inner, const Corner *outer, double share) {
  Corner cut;
  for (int i = 0; i < 3; i++) cut.at[i] = inner->at[i] + (outer->at[i] - inner->at[i]) * share;
  return cut;
}

// In doubles, because a floor may be a million times as long as the lens is near to it.
static void clip_corners(const Projector *projector, vec4s plane) {
  Sheet *sheet = projector->sheet;
  int count = sheet->corners.count, kept = 0;
  array_reserve(projector->memory, sheet->clipped, 2 * count);
  for (int i = 0; i < count; i++) {
    const Corner *from = &sheet->corners.at[i], *to = &sheet->corners.at[i + 1 < count ? i + 1 : 0];
    double before = corner_clearance(plane, from), after = corner_clearance(plane, to);
    if (before >= 0) sheet->clipped.at[kept++] = *from;
    if (before >= 0 && after < 0) sheet->clipped.at[kept++] = corner_between(from, to, before / (before - after));
    if (before < 0 && after >= 0) sheet->clipped.at[kept++] = corner_between(to, from, after / (after - before));
  }
  array_resize(projector->memory, sheet->corners, kept);
  for (int i = 0; i < kept; i++) sheet->corners.at[i] = sheet->clipped.at[i];
}

static void load_corners(const Projector *projector, const Face *face, bool reversed) {
  Sheet *sheet = projector->sheet;
  const Lens *lens = projector->lens;
  array_resize(projector->memory, sheet->corners, face->corner_count);
  for (int i = 0; i < face->corner_count; i++) {
    vec3s point = projector->stage->corners.at[face->first_corner + (reversed ? face->corner_count - 1 - i : i)];
    double x = (double)point.x - lens->eye.x, y = (double)point.y - lens->eye.y, z = (double)point.z - lens->eye.z;
    for (int axis = 0; axis < 3; axis++)
      sheet->corners.at[i].at[axis] =
          lens->turn.raw[0][axis] * x + lens->turn.raw[1][axis] * y + lens->turn.raw[2][axis] * z;
  }
}

static vec2s flat_corner(const Corner *corner) { return (vec2s){{(float)corner->at[0], (float)corner->at[1]}}; }

static void project_face(const Projector *projector, const Face *face, bool is_two_sided) {
  Sheet *sheet = projector->sheet;
  const Lens *lens = projector->lens;
  float offset =
      glms_vec3_dot(face->normal, glms_vec3_sub(projector->stage->corners.at[face->first_corner], lens->eye));
  bool is_front = offset < 0;
  if (!is_front && !(is_two_sided && offset > 0)) return;

  load_corners(projector, face, is_front);
  for (int plane = 0; plane < LENS_PLANES; plane++)
    if (projector->cutting >> plane & 1) clip_corners(projector, lens->planes[plane]);
  int count = sheet->corners.count;
  if (count < 3) return;

  Extent extent = {{{FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX}}};
  for (Corner *corner = sheet->corners.at; corner < sheet->corners.at + count; corner++) {
    for (int axis = 0; axis < 2; axis++) {
      corner->at[axis] = lens->middle.raw[axis] + lens->focal.raw[axis] * corner->at[axis] / corner->at[2];
      extent.low.raw[axis] = min_of(extent.low.raw[axis], (float)corner->at[axis]);
      extent.high.raw[axis] = max_of(extent.high.raw[axis], (float)corner->at[axis]);
    }
  }
  Region region = {0};
  if (!place_region(projector, extent, &region)) return;
  for (int i = 0; i < count; i++)
    add_border(projector, flat_corner(&sheet->corners.at[i]),
               flat_corner(&sheet->corners.at[i + 1 < count ? i + 1 : 0]));
  if (sheet->borders.count - region.first_border < 3) return;

  vec3s normal = lens_direction(lens, face->normal), plane = glms_vec3_divs(normal, offset);
  float per_column = plane.x / lens->focal.x, per_row = plane.y / lens->focal.y;
  region.nearness = (vec3s){{per_column, per_row, plane.z - per_column * lens->middle.x - per_row * lens->middle.y}};
  region.normal = is_front ? normal : glms_vec3_negate(normal);
  keep_region(projector, &region);
}

// Of a ball that is wholly ahead: where the planes through the eye touch it.
static Extent ball_extent(const Lens *lens, vec3s center, float radius) {
  Extent extent;
  float depth = square(center.z) - square(radius);
  for (int axis = 0; axis < 2; axis++) {
    float middle = center.raw[axis] * center.z, half = radius * sqrtf(square(center.raw[axis]) + depth);
    extent.low.raw[axis] = lens->middle.raw[axis] + lens->focal.raw[axis] * (middle - half) / depth - 1;
    extent.high.raw[axis] = lens->middle.raw[axis] + lens->focal.raw[axis] * (middle + half) / depth + 1;
  }
  return extent;
}

// The slanting sides of the hull of two rectangles, which keep a long thin rod cheap.
static void add_slants(const Projector *projector, Extent a, Extent b) {
  for (int corner = 0; corner < 4; corner++) {
    bool is_right = corner & 1, is_low = corner & 2;
    vec2s from = {{is_right ? a.high.x : a.low.x, is_low ? a.high.y : a.low.y}};
    vec2s to = {{is_right ? b.high.x : b.low.x, is_low ? b.high.y : b.low.y}};
    if ((is_right == is_low ? 1 : -1) * (to.x - from.x) * (to.y - from.y) >= 0) continue;
    if ((to.y > from.y) == is_right) add_border(projector, from, to);
    else add_border(projector, to, from);
  }
}

static vec3s along_rod(const Rod *rod, float distance) {
  return glms_vec3_add(rod->start, glms_vec3_scale(rod->axis, distance));
}

// Narrows `span`, of distances along the rod, to what can be seen. False if that is nothing.
static bool clip_rod(const Projector *projector, const Rod *rod, float span[2]) {
  const Lens *lens = projector->lens;
  for (int plane = 0; plane < LENS_PLANES; plane++) {
    if (!(projector->cutting >> plane & 1)) continue;
    float clearance = lens_clearance(lens, plane, rod->start) + rod->radius;
    float rate = glms_vec3_dot(glms_vec3(lens->planes[plane]), rod->axis);
    if (rate > 0) span[0] = max_of(span[0], -clearance / rate);
    else if (rate < 0) span[1] = min_of(span[1], -clearance / rate);
    else if (clearance < 0) return false;
  }
  return span[0] <= span[1];
}

static void project_rod(const Projector *projector, const Rod *in_world) {
  const Lens *lens = projector->lens;
  Region region = {.is_rod = true, .rod = *in_world};
  Rod *rod = &region.rod;
  rod->start = lens_point(lens, rod->start);
  rod->axis = lens_direction(lens, rod->axis);
  float span[2] = {0, rod->length};
  if (!clip_rod(projector, rod, span)) return;

  vec3s first = along_rod(rod, span[0]), last = along_rod(rod, span[1]);
  if (min_of(first.z, last.z) < 1.01F * rod->radius) {
    Extent everything = {{{0, 0}}, {{(float)lens->columns, (float)lens->rows}}};
    if (place_region(projector, everything, &region)) keep_region(projector, &region);
    return;
  }
  Extent a = ball_extent(lens, first, rod->radius), b = ball_extent(lens, last, rod->radius);
  Extent both = {{{min_of(a.low.x, b.low.x), min_of(a.low.y, b.low.y)}},
                 {{max_of(a.high.x, b.high.x), max_of(a.high.y, b.high.y)}}};
  if (!place_region(projector, both, &region)) return;
  add_slants(projector, a, b);
  keep_region(projector, &region);
}

static void project_prop(Projector *projector, int32_t index) {
  const Stage *stage = projector->stage;
  const Prop *prop = &stage->props.at[index];
  vec3s center = lens_point(projector->lens, prop->center);
  projector->prop = index;
  projector->cutting = 0;
  for (int plane = 0; plane < LENS_PLANES; plane++) {
    float clearance = lens_clearance(projector->lens, plane, center);
    if (!(clearance >= -prop->reach)) return;
    if (clearance < prop->reach) projector->cutting |= 1U << plane;
  }
  for (int32_t i = 0; i < prop->rod_count; i++) project_rod(projector, &stage->rods.at[prop->first_rod + i]);
  for (int32_t i = 0; i < prop->face_count; i++)
    project_face(projector, &stage->faces.at[prop->first_face + i], prop->face_count == 1);
}

static int compare_keys(const void *a, const void *b) {
  uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
  return (first > second) - (first < second);
}

static void project_translucent(Projector *projector) {
  Keys *order = &projector->sheet->translucent;
  order->count = 0;
  for (int32_t i = 0; i < projector->stage->props.count; i++) {
    const Prop *prop = &projector->stage->props.at[i];
    if (prop_is_opaque(prop)) continue;
    // The bits of a float that is not negative sort as it does.
    float distance = max_of(glms_vec3_distance(prop->center, projector->lens->eye) - prop->reach, 0);
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    array_push(projector->memory, *order, (uint64_t)~bits << 32 | (uint32_t)i);
  }
  if (order->count > 1) qsort(order->at, (size_t)order->count, sizeof *order->at, compare_keys);
  for (int32_t i = 0; i < order->count; i++) project_prop(projector, (int32_t)(uint32_t)order->at[i]);
}

static void sort_into_bands(Sheet *sheet, Memory *memory) {
  int bands = (sheet->lens.rows + BAND_ROWS - 1) / BAND_ROWS;
  array_resize(memory, sheet->band_ends, bands);
  Id *ends = sheet->band_ends.at;
  memset(ends, 0, (size_t)bands * sizeof *ends);
  const Region *regions = sheet->regions.at;
  for (Id id = 1; id < sheet->regions.count; id++)
    for (int band = regions[id].top / BAND_ROWS; band * BAND_ROWS < regions[id].bottom; band++) ends[band]++;

  int64_t total = 0;
  for (int band = 0; band < bands; band++) {
    Id count = ends[band];
    ends[band] = (Id)total;
    total += count;
  }
  array_resize(memory, sheet->banded, total + 1);
  for (Id id = 1; id < sheet->regions.count; id++)
    for (int band = regions[id].top / BAND_ROWS; band * BAND_ROWS < regions[id].bottom; band++)
      sheet->banded.at[ends[band]++] = id;
}

void sheet_project(Sheet *sheet, const Stage *stage, const Lens *lens) {
  Projector projector = {sheet, stage, lens, stage->memory};
  sheet->lens = *lens;
  sheet->borders.count = 0;
  array_reserve(stage->memory, sheet->borders, 1);
  array_resize(stage->memory, sheet->regions, 1); // 0 stands for the background
  for (int32_t i = 0; i < stage->props.count; i++)
    if (prop_is_opaque(&stage->props.at[i])) project_prop(&projector, i);
  sheet->first_translucent = sheet->regions.count;
  project_translucent(&projector);
  sort_into_bands(sheet, stage->memory);
}

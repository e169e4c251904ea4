#include "runner/render/3d/bins.h"

#include <stdlib.h>

#include "base/scalar.h"

typedef struct {
  TriangleBins *bins;
  const RenderScene *scene;
  const Camera *camera;
  Memory *memory;
  int32_t drawable;
  unsigned cutting; // a bit for each of the camera's planes that may cut the drawable
} Projector;

typedef struct {
  vec2s low, high;
} Extent;

// The first sample whose middle is at or past a coordinate.
static int32_t sample_from(float coordinate, int count) {
  return (int32_t)ceilf(clamp_to(coordinate - 0.5F, 0, (float)count));
}

static bool place_region(const Projector *projector, Extent extent, Region *region) {
  const Camera *camera = projector->camera;
  region->drawable = projector->drawable;
  region->top = sample_from(extent.low.y, camera->rows);
  region->bottom = sample_from(extent.high.y, camera->rows);
  // A sample may lie anywhere across its column.
  region->left = sample_from(extent.low.x - 0.5F, camera->columns);
  region->right = sample_from(extent.high.x + 0.5F, camera->columns);
  region->first_edge = projector->bins->edges.count;
  return region->top < region->bottom && region->left < region->right;
}

static void keep_region(const Projector *projector, Region *region) {
  region->edge_count = projector->bins->edges.count - region->first_edge;
  array_push(projector->memory, projector->bins->regions, *region);
}

// The inside is to the right of the edge's direction. Measured from its upper end, so that neighbours leave no crack.
static void add_edge(const Projector *projector, vec2s from, vec2s to) {
  float column_per_row = projector->camera->focal.x / projector->camera->focal.y;
  float dx = to.x - from.x, dy = to.y - from.y, length = sqrtf(square(dx) + square(dy * column_per_row));
  if (!(length > 1e-3F)) return;
  vec2s upper = dy > 0 ? from : to, inward = {{-dy * column_per_row / length, dx * column_per_row / length}};
  array_push(projector->memory, projector->bins->edges, (ScreenEdge){upper.x, upper.y, dy != 0 ? dx / dy : 0, inward});
}

static double corner_clearance(vec4s plane, const Corner *corner) {
  return plane.x * corner->at[0] + plane.y * corner->at[1] + plane.z * corner->at[2] + plane.w;
}

static Corner corner_between(const Corner *inner, const Corner *outer, double share) {
  Corner cut;
  for (int i = 0; i < 3; i++) cut.at[i] = inner->at[i] + (outer->at[i] - inner->at[i]) * share;
  return cut;
}

// In doubles, because a floor may be a million times as long as its distance from the camera.
static void clip_corners(const Projector *projector, vec4s plane) {
  TriangleBins *bins = projector->bins;
  int count = bins->corners.count, kept = 0;
  array_reserve(projector->memory, bins->clipped, 2 * count);
  for (int i = 0; i < count; i++) {
    const Corner *from = &bins->corners.at[i], *to = &bins->corners.at[i + 1 < count ? i + 1 : 0];
    double before = corner_clearance(plane, from), after = corner_clearance(plane, to);
    if (before >= 0) bins->clipped.at[kept++] = *from;
    if (before >= 0 && after < 0) bins->clipped.at[kept++] = corner_between(from, to, before / (before - after));
    if (before < 0 && after >= 0) bins->clipped.at[kept++] = corner_between(to, from, after / (after - before));
  }
  array_resize(projector->memory, bins->corners, kept);
  for (int i = 0; i < kept; i++) bins->corners.at[i] = bins->clipped.at[i];
}

static void load_corners(const Projector *projector, const Face *face, bool reversed) {
  TriangleBins *bins = projector->bins;
  const Camera *camera = projector->camera;
  array_resize(projector->memory, bins->corners, face->corner_count);
  for (int i = 0; i < face->corner_count; i++) {
    vec3s point = projector->scene->corners.at[face->first_corner + (reversed ? face->corner_count - 1 - i : i)];
    double x = (double)point.x - camera->eye.x, y = (double)point.y - camera->eye.y,
           z = (double)point.z - camera->eye.z;
    for (int axis = 0; axis < 3; axis++)
      bins->corners.at[i].at[axis] =
          camera->turn.raw[0][axis] * x + camera->turn.raw[1][axis] * y + camera->turn.raw[2][axis] * z;
  }
}

static vec2s flat_corner(const Corner *corner) { return (vec2s){{(float)corner->at[0], (float)corner->at[1]}}; }

static void project_face(const Projector *projector, const Face *face, bool is_two_sided) {
  TriangleBins *bins = projector->bins;
  const Camera *camera = projector->camera;
  float offset =
      glms_vec3_dot(face->normal, glms_vec3_sub(projector->scene->corners.at[face->first_corner], camera->eye));
  bool is_front = offset < 0;
  if (!is_front && !(is_two_sided && offset > 0)) return;

  load_corners(projector, face, is_front);
  for (int plane = 0; plane < CAMERA_PLANES; plane++)
    if (projector->cutting >> plane & 1) clip_corners(projector, camera->planes[plane]);
  int count = bins->corners.count;
  if (count < 3) return;

  Extent extent = {{{FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX}}};
  for (Corner *corner = bins->corners.at; corner < bins->corners.at + count; corner++) {
    for (int axis = 0; axis < 2; axis++) {
      corner->at[axis] = camera->middle.raw[axis] + camera->focal.raw[axis] * corner->at[axis] / corner->at[2];
      extent.low.raw[axis] = min_of(extent.low.raw[axis], (float)corner->at[axis]);
      extent.high.raw[axis] = max_of(extent.high.raw[axis], (float)corner->at[axis]);
    }
  }
  Region region = {0};
  if (!place_region(projector, extent, &region)) return;
  for (int i = 0; i < count; i++)
    add_edge(projector, flat_corner(&bins->corners.at[i]), flat_corner(&bins->corners.at[i + 1 < count ? i + 1 : 0]));
  if (bins->edges.count - region.first_edge < 3) return;

  vec3s normal = to_camera_direction(camera, face->normal), plane = glms_vec3_divs(normal, offset);
  float per_column = plane.x / camera->focal.x, per_row = plane.y / camera->focal.y;
  region.inverse_depth =
      (vec3s){{per_column, per_row, plane.z - per_column * camera->middle.x - per_row * camera->middle.y}};
  region.normal = is_front ? normal : glms_vec3_negate(normal);
  keep_region(projector, &region);
}

// The screen bounds of a sphere that is wholly ahead, from its tangent planes through the eye.
static Extent ball_extent(const Camera *camera, vec3s center, float radius) {
  Extent extent;
  float depth = square(center.z) - square(radius);
  for (int axis = 0; axis < 2; axis++) {
    float middle = center.raw[axis] * center.z, half = radius * sqrtf(square(center.raw[axis]) + depth);
    extent.low.raw[axis] = camera->middle.raw[axis] + camera->focal.raw[axis] * (middle - half) / depth - 1;
    extent.high.raw[axis] = camera->middle.raw[axis] + camera->focal.raw[axis] * (middle + half) / depth + 1;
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
    if ((to.y > from.y) == is_right) add_edge(projector, from, to);
    else add_edge(projector, to, from);
  }
}

static vec3s along_rod(const Rod *rod, float distance) {
  return glms_vec3_add(rod->start, glms_vec3_scale(rod->axis, distance));
}

// Narrows `span`, of distances along the rod, to what can be seen. False if that is nothing.
static bool clip_rod(const Projector *projector, const Rod *rod, float span[2]) {
  const Camera *camera = projector->camera;
  for (int plane = 0; plane < CAMERA_PLANES; plane++) {
    if (!(projector->cutting >> plane & 1)) continue;
    float clearance = camera_plane_distance(camera, plane, rod->start) + rod->radius;
    float rate = glms_vec3_dot(glms_vec3(camera->planes[plane]), rod->axis);
    if (rate > 0) span[0] = max_of(span[0], -clearance / rate);
    else if (rate < 0) span[1] = min_of(span[1], -clearance / rate);
    else if (clearance < 0) return false;
  }
  return span[0] <= span[1];
}

static void project_rod(const Projector *projector, const Rod *in_world) {
  const Camera *camera = projector->camera;
  Region region = {.is_rod = true, .rod = *in_world};
  Rod *rod = &region.rod;
  rod->start = to_camera_point(camera, rod->start);
  rod->axis = to_camera_direction(camera, rod->axis);
  float span[2] = {0, rod->length};
  if (!clip_rod(projector, rod, span)) return;

  vec3s first = along_rod(rod, span[0]), last = along_rod(rod, span[1]);
  if (min_of(first.z, last.z) < 1.01F * rod->radius) {
    Extent everything = {{{0, 0}}, {{(float)camera->columns, (float)camera->rows}}};
    if (place_region(projector, everything, &region)) keep_region(projector, &region);
    return;
  }
  Extent a = ball_extent(camera, first, rod->radius), b = ball_extent(camera, last, rod->radius);
  Extent both = {{{min_of(a.low.x, b.low.x), min_of(a.low.y, b.low.y)}},
                 {{max_of(a.high.x, b.high.x), max_of(a.high.y, b.high.y)}}};
  if (!place_region(projector, both, &region)) return;
  add_slants(projector, a, b);
  keep_region(projector, &region);
}

static void project_drawable(Projector *projector, int32_t index) {
  const RenderScene *scene = projector->scene;
  const Drawable *drawable = &scene->drawables.at[index];
  vec3s center = to_camera_point(projector->camera, drawable->center);
  projector->drawable = index;
  projector->cutting = 0;
  for (int plane = 0; plane < CAMERA_PLANES; plane++) {
    float clearance = camera_plane_distance(projector->camera, plane, center);
    if (!(clearance >= -drawable->reach)) return;
    if (clearance < drawable->reach) projector->cutting |= 1U << plane;
  }
  for (int32_t i = 0; i < drawable->rod_count; i++) project_rod(projector, &scene->rods.at[drawable->first_rod + i]);
  for (int32_t i = 0; i < drawable->face_count; i++)
    project_face(projector, &scene->faces.at[drawable->first_face + i], drawable->face_count == 1);
}

static int compare_keys(const void *a, const void *b) {
  uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
  return (first > second) - (first < second);
}

static void project_translucent(Projector *projector) {
  Keys *order = &projector->bins->translucent;
  order->count = 0;
  for (int32_t i = 0; i < projector->scene->drawables.count; i++) {
    const Drawable *drawable = &projector->scene->drawables.at[i];
    if (drawable_is_opaque(drawable)) continue;
    // The bits of a float that is not negative sort as it does.
    float distance = max_of(glms_vec3_distance(drawable->center, projector->camera->eye) - drawable->reach, 0);
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    array_push(projector->memory, *order, (uint64_t)~bits << 32 | (uint32_t)i);
  }
  if (order->count > 1) qsort(order->at, (size_t)order->count, sizeof *order->at, compare_keys);
  for (int32_t i = 0; i < order->count; i++) project_drawable(projector, (int32_t)(uint32_t)order->at[i]);
}

static void sort_into_bands(TriangleBins *bins, Memory *memory) {
  int bands = (bins->camera.rows + BAND_ROWS - 1) / BAND_ROWS;
  array_resize(memory, bins->band_ends, bands);
  Id *ends = bins->band_ends.at;
  memset(ends, 0, (size_t)bands * sizeof *ends);
  const Region *regions = bins->regions.at;
  for (Id id = 1; id < bins->regions.count; id++)
    for (int band = regions[id].top / BAND_ROWS; band * BAND_ROWS < regions[id].bottom; band++) ends[band]++;

  int64_t total = 0;
  for (int band = 0; band < bands; band++) {
    Id count = ends[band];
    ends[band] = (Id)total;
    total += count;
  }
  array_resize(memory, bins->banded, total + 1);
  for (Id id = 1; id < bins->regions.count; id++)
    for (int band = regions[id].top / BAND_ROWS; band * BAND_ROWS < regions[id].bottom; band++)
      bins->banded.at[ends[band]++] = id;
}

void bins_project(TriangleBins *bins, const RenderScene *scene, const Camera *camera) {
  Projector projector = {bins, scene, camera, scene->memory};
  bins->camera = *camera;
  bins->edges.count = 0;
  array_reserve(scene->memory, bins->edges, 1);
  array_resize(scene->memory, bins->regions, 1); // 0 stands for the background
  for (int32_t i = 0; i < scene->drawables.count; i++)
    if (drawable_is_opaque(&scene->drawables.at[i])) project_drawable(&projector, i);
  bins->first_translucent = bins->regions.count;
  project_translucent(&projector);
  sort_into_bands(bins, scene->memory);
}

// The area that two convex shapes share, for buoyancy.
#include "engine/collision/shapes/2d/form.h"

// The outline in the world, less `origin`, scaled about its centre to have the true shape's area.
static void trace(Workshop *shop, const Convex *convex, Vec origin) {
  Points *outline = &shop->outline;
  array_reserve(shop->memory, *outline, convex->hull->count);
  outline->count = 0;
  for (int i = 0; i < convex->hull->count; i++) {
    Vec corner = corner_at(convex, i);
    if (convex->hull->count == 1 || !vec_is_zero(vec_sub(corner, corner_after(convex, i))))
      outline->at[outline->count++] = corner;
  }
  float area = polygon_solid(outline->at, outline->count, convex->hull->radius).measure;
  shop->radius = convex->hull->radius;
  outline_round(shop);
  float swell = sqrtf(area * inverse_or_zero((float)polygon_area(outline->at, outline->count)));
  Frame frame = {vec_sub(convex->frame.origin, origin), convex->frame.rotation};
  for (int i = 0; i < outline->count; i++)
    outline->at[i] =
        frame_apply(frame, vec_along(convex->hull->center, vec_sub(outline->at[i], convex->hull->center), swell));
}

Solid convex_intersection(Workshop *shop, const Convex *a, const Convex *b) {
  if (a->hull->inner == 0 || b->hull->inner == 0) return (Solid){0};
  Vec origin = frame_apply(a->frame, a->hull->center);
  Points *knife = &shop->pieces.points, *outline = &shop->outline;
  trace(shop, b, origin);
  array_resize(shop->memory, *knife, outline->count);
  memcpy(knife->at, outline->at, (size_t)outline->count * sizeof(Vec));
  trace(shop, a, origin);
  for (int i = 0; i < knife->count && outline->count > 0; i++) {
    outline_clip(shop, knife->at[i], vec_perp(vec_sub(knife->at[i], knife->at[index_after(i, knife->count)])));
  }
  if (outline->count < 3) return (Solid){0};
  Solid solid = polygon_solid(outline->at, outline->count, 0);
  solid.center = vec_add(solid.center, origin);
  return solid;
}

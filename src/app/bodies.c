#include "app/bodies.h"

#include <math.h>

#include "bind/host.h"

// In window pixels.
static const double SEGMENT_WIDTH = 2.5;
static const double SMALLEST_DETAILED = 6; // across; anything smaller gets no rim and no spot

static const SDL_Color STATIC_COLOR = {0x4a, 0x53, 0x6b, 0xff};
static const SDL_Color KINEMATIC_COLOR = {0x82, 0x8f, 0xb0, 0xff};
static const SDL_Color SENSOR_COLOR = {0x7f, 0xd6, 0xe8, 0x40};
static const SDL_Color PALETTE[] = {
    {0xf0, 0x7c, 0x6c, 0xff}, {0x5c, 0xc8, 0xb8, 0xff}, {0xf6, 0xc8, 0x5f, 0xff}, {0x6c, 0xa6, 0xf0, 0xff},
    {0xf4, 0xa2, 0x61, 0xff}, {0xb4, 0x92, 0xe6, 0xff}, {0x9c, 0xd0, 0x74, 0xff},
};

typedef struct {
  Canvas *canvas;
  const View *view;
} Painter;

static SDL_Color color_of(const HostShape *shape) {
  if (shape->has_color) return paint_color(shape->color);
  if (shape->is_sensor) return SENSOR_COLOR;
  if (shape->type == HOST_STATIC) return STATIC_COLOR;
  if (shape->type == HOST_KINEMATIC) return KINEMATIC_COLOR;
  return PALETTE[shape->body % SDL_arraysize(PALETTE)];
}

// Across its narrowest, near enough, in world units: a convex polygon's area over its diameter.
static double thickness_of(const HostShape *shape) {
  double area = 0, diameter_squared = 0;
  const float *origin = shape->points;
  for (size_t i = 2; i < (size_t)shape->count; i++) {
    const float *p = origin + 2 * (i - 1), *q = origin + 2 * i;
    double px = p[0] - origin[0], py = p[1] - origin[1], qx = q[0] - origin[0], qy = q[1] - origin[1];
    area += (px * qy - py * qx) / 2;
    diameter_squared = fmax(diameter_squared, fmax(px * px + py * py, qx * qx + qy * qy));
  }
  return 2 * shape->radius + (diameter_squared > 0 ? area / sqrt(diameter_squared) : 0);
}

// Without a mark, a ball that rolls looks like one that slides.
static void paint_spot(const Painter *painter, const HostShape *shape, SDL_Color color) {
  float reach = 0.58f * shape->radius;
  float center[2] = {shape->points[0] + reach * shape->cos, shape->points[1] + reach * shape->sin};
  Figure spot = {center, 1, 0.17f * shape->radius};
  paint_fill(painter->canvas, painter->view, spot, paint_darker(color), EDGE_PLAIN);
}

static void paint_shape(void *context, const HostShape *shape) {
  const Painter *painter = context;
  Figure figure = {shape->points, shape->count, shape->radius};
  SDL_Color color = color_of(shape);
  if (shape->count < 3 && shape->radius == 0) {
    paint_stroke(painter->canvas, painter->view, figure, color, SEGMENT_WIDTH);
    return;
  }
  if (shape->type == HOST_STATIC || !shape->is_whole) {
    paint_fill(painter->canvas, painter->view, figure, color, EDGE_SEAMLESS);
    return;
  }

  bool detailed = thickness_of(shape) * fabs(painter->view->scale.x) >= SMALLEST_DETAILED * painter->canvas->density;
  paint_fill(painter->canvas, painter->view, figure, color, detailed ? EDGE_RIMMED : EDGE_PLAIN);
  if (detailed && shape->count == 1 && !shape->has_color && !shape->is_sensor) paint_spot(painter, shape, color);
}

void paint_bodies(Canvas *canvas, const View *view, lua_State *lua, int index, float blend) {
  double margin = SEGMENT_WIDTH * canvas->density;
  double half_width = (canvas->width / 2.0 + margin) / fabs(view->scale.x);
  double half_height = (canvas->height / 2.0 + margin) / fabs(view->scale.y);
  float seen[4] = {(float)(view->center.x - half_width), (float)(view->center.y - half_height),
                   (float)(view->center.x + half_width), (float)(view->center.y + half_height)};
  topple_visit_shapes_2d(lua, index, seen, blend, paint_shape, &(Painter){canvas, view});
}

#include "runner/render/bodies.h"

#include <math.h>

#include "runner/render/palette.h"

enum { COILS = 7, LINK_POINTS = 2 * COILS + 4 };

// In window pixels.
static const double SEGMENT_WIDTH = 2.5, LINK_WIDTH = 2, OUTLINE_WIDTH = 1.25, WIDEST_MARK = 16;

// In metres.
static const double PIN_SIZE = 0.12, COIL_REACH = 0.14;

HostSight sight_of(const Easel *easel, float blend) {
  double bounds[4];
  view_bounds(easel->canvas, easel->view, WIDEST_MARK * easel->canvas->density, bounds);
  HostSight sight = {.blend = blend, .first_order = -INFINITY, .order_limit = INFINITY};
  for (int i = 0; i < 4; i++) sight.view[i] = (float)fmin(fmax(bounds[i], -1e30), 1e30);
  return sight;
}

void paint_shape(void *easel, const HostShape *shape) {
  Canvas *canvas = ((Easel *)easel)->canvas;
  const View *view = ((Easel *)easel)->view;
  Figure figure = {shape->points, shape->count, shape->radius};
  SDL_Color color = shape->color ? color_from(shape->color) : palette_color(shape->type, shape->is_sensor, shape->body);
  if (color.a == 0) return;
  if (shape->role == HOST_OUTLINE) {
    paint_stroke(canvas, view, &figure, color_shaded(color), OUTLINE_WIDTH);
  } else if (shape->count < 3 && shape->radius == 0) {
    paint_stroke(canvas, view, &figure, shape->color || shape->type != HOST_STATIC ? color : PALETTE_LINE,
                 SEGMENT_WIDTH);
  } else if (shape->role == HOST_PIECE || (shape->type == HOST_STATIC && shape->count > 2)) {
    paint_fill(canvas, view, &figure, color, EDGE_SEAMLESS, NULL);
  } else if (shape->type == HOST_STATIC) {
    paint_fill(canvas, view, &figure, color, EDGE_PLAIN, NULL);
  } else {
    paint_fill(canvas, view, &figure, color, shape->color || shape->is_sensor ? EDGE_RIMMED : EDGE_SPOTTED,
               shape->facing);
  }
}

void paint_part_image(void *context, const HostImage *image) {
  const Easel *easel = context;
  const Image *picture = album_find(easel->album, image->path, image->path_length);
  if (!picture) return;
  SDL_Rect area = image_area(picture, (double[]){image->rect[0], image->rect[1], image->rect[2], image->rect[3]});
  Point size = {image->size[0], image->size[1]}, scale = easel->view->scale;
  if (size.x == 0 && size.y == 0) size = natural_size(area, easel->meter);
  // Its top is up the screen, whichever way the world's y runs.
  size.y = copysign(size.y, scale.y);
  Quadrangle quad = {.across = {image->axes[0][0] * size.x * scale.x, image->axes[0][1] * size.x * scale.y},
                     .down = {image->axes[1][0] * size.y * scale.x, image->axes[1][1] * size.y * scale.y}};
  Point center = view_pixel(easel->view, image->center[0], image->center[1]);
  quad.corner = point_along(point_along(center, quad.across, -0.5), quad.down, -0.5);
  Finishing finishing = {image->tint ? color_from(image->tint) : (SDL_Color){255, 255, 255, 255}};
  image_paint(easel->canvas, picture, area, &quad, &finishing);
}

// How far a point of a link is from the straight line, where `share` is how far along it is.
static Point link_offset(const Easel *easel, const HostJoint *joint, Point span, int index, double *share) {
  double length = point_length(span);
  if (joint->type == HOST_SPRING) {
    bool is_lead = index < 2 || index >= LINK_POINTS - 2;
    double reach = is_lead ? 0 : fmin(COIL_REACH * easel->meter / length, 0.2) * (index % 2 ? 1 : -1);
    if (index > 0 && index < LINK_POINTS - 1) *share = 0.12 + 0.76 * fmin(fmax((index - 1.5) / (2 * COILS), 0), 1);
    return (Point){-span.y * reach, span.x * reach};
  }
  // A parabola that is about as long as the rope.
  double slack = fmax(joint->length - length, 0),
         sag = fmin(sqrt(3 * length * slack / 8 + slack * slack / 4), joint->length / 2);
  return (Point){0, copysign(4 * sag * *share * (1 - *share), easel->view->scale.y)};
}

void paint_link(const Easel *easel, const HostJoint *joint, SDL_Color color, double width) {
  Point from = {joint->anchors[0][0], joint->anchors[0][1]}, to = {joint->anchors[1][0], joint->anchors[1][1]};
  Point span = point_along(to, from, -1);
  double length = point_length(span);
  if (!(joint->type == HOST_SPRING && length > 0) && !(joint->type == HOST_ROPE && length < 0.998 * joint->length)) {
    paint_line(easel->canvas, easel->view, from, to, color, width);
    return;
  }
  float points[LINK_POINTS][2];
  for (int i = 0; i < LINK_POINTS; i++) {
    double share = (double)i / (LINK_POINTS - 1);
    Point offset = link_offset(easel, joint, span, i, &share);
    points[i][0] = (float)(from.x + span.x * share + offset.x);
    points[i][1] = (float)(from.y + span.y * share + offset.y);
  }
  paint_path(easel->canvas, easel->view, &(Figure){points[0], LINK_POINTS, 0}, color, width);
}

void paint_joint(void *context, const HostJoint *joint) {
  const Easel *easel = context;
  double pin = PIN_SIZE * easel->meter * fabs(easel->view->scale.x) / easel->canvas->density;
  if (joint->type == HOST_PIN && pin >= 2) {
    paint_dot(easel->canvas, easel->view, joint->anchors[0], PALETTE_PIN, fmin(pin, 7));
  } else if (joint->type == HOST_ROD || joint->type == HOST_ROPE || joint->type == HOST_SPRING) {
    double width = fmin(fmax(pin / 2, 1), LINK_WIDTH);
    paint_link(easel, joint, joint->type == HOST_ROPE ? PALETTE_ROPE : PALETTE_LINE, width);
    for (int end = 0; end < 2; end++)
      paint_dot(easel->canvas, easel->view, joint->anchors[end], PALETTE_LINE, 2.5 * width);
  }
}

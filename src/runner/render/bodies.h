// How a world's bodies and joints look.
#pragma once

#include "runner/render/images/album.h"
#include "runner/render/paint.h"
#include "runner/render/world_view.h"

// The context of a visit to a world.
typedef struct {
  Canvas *canvas;
  const View *view;
  double meter; // world units
  Album *album;
} Easel;

// Everything that the view shows.
HostSight sight_of(const Easel *easel, float blend);

void paint_shape(void *easel, const HostShape *shape);
// One that the album has yet to read is left out.
void paint_part_image(void *easel, const HostImage *image);
void paint_joint(void *easel, const HostJoint *joint);

// A spring's coils, or a rope's sag; or else a straight line.
void paint_link(const Easel *easel, const HostJoint *joint, SDL_Color color, double width);

// The size in the world of a picture that is given none.
static inline Point natural_size(SDL_Rect area, double meter) {
  double unit = meter > 1 ? 1 : meter / SDL_max(SDL_max(area.w, area.h), 1);
  return (Point){area.w * unit, area.h * unit};
}

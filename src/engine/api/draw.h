// What each dimension supplies for drawing.
#pragma once

#include "engine/api/entry.h"

INTERNAL Frame blended_frame(const BodyState *state, float blend);
// `view` may be NULL.
INTERNAL void visit_geometry(World *world, const Shape *shape, const Box *view, ToppleGeometryVisitor *visit,
                             void *context);
// The points are left where `points` gives them, in the part's own frame, turned so that they face outwards once
// they are scaled.
INTERNAL ToppleGeometry outline_of(World *world, const Part *part, Vec **points);

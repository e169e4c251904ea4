// Asks what is where. A list of results lasts until the next call on its world, other than one to field.h's readers.
#pragma once

#include "body.h"

TOPPLE_BEGIN

typedef struct {
  ToppleLayers layers;
  ToppleIgnore ignore;
  bool sensors;      // they count too
  bool inside;       // so does a part that a cast starts inside
  bool nearest_only; // of a cast's hits
} ToppleQueryFilter;

typedef struct {
  ToppleId part, body;
  ToppleVec point, normal;
  float fraction, distance;
  int32_t triangle; // of a mesh, from 1; or 0
} ToppleCastHit;

// One for each part, nearest first and then oldest first.
typedef struct {
  const ToppleCastHit *at;
  int32_t count;
} ToppleCastHits;

// A NULL filter finds every solid part.
TOPPLE_API ToppleError topple_raycast(ToppleWorld *world, ToppleVec from, ToppleVec to, const ToppleQueryFilter *filter,
                                      ToppleCastHits *hits);
// These two use the definition's position, rotation, scale, shape, round and loop. With no shape it is a point.
TOPPLE_API ToppleError topple_shapecast(ToppleWorld *world, const TopplePartDef *shape, ToppleVec delta,
                                        const ToppleQueryFilter *filter, ToppleCastHits *hits);
// Its hits have only their parts and bodies.
TOPPLE_API ToppleError topple_overlap(ToppleWorld *world, const TopplePartDef *shape, const ToppleQueryFilter *filter,
                                      ToppleCastHits *hits);

// Of the part and all under it, or of its own shape alone. With no shape, that is its position.
TOPPLE_API ToppleError topple_part_closest_point(const ToppleWorld *world, ToppleId part, bool is_alone, ToppleVec to,
                                                 ToppleVec *point, float *distance);
// The area or volume, and the centre, of what of a part's solid shapes lies inside a region's.
TOPPLE_API ToppleError topple_part_intersection(ToppleWorld *world, ToppleId part, ToppleId region, float *measure,
                                                ToppleVec *center);

// A hit for each pair of parts that the body touches by.
TOPPLE_API ToppleError topple_body_contacts(ToppleWorld *world, ToppleId body, ToppleHits *hits);
// Whether it touches `other` or a part under that; or, with TOPPLE_NO_ID, a part in those layers.
TOPPLE_API ToppleError topple_body_touches(ToppleWorld *world, ToppleId body, ToppleId other, ToppleLayers layers,
                                           bool *touches);

TOPPLE_END

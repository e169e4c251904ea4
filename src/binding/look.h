// How the Lua module keeps a part's appearance in the bytes that the engine holds for its host.
#pragma once

#include "base/sort.h"

// An empty tag stands for no colour, for visible, and for an order of 0.
enum {
  COLOR_TAG,  // a PartColor, and then the text that it was given as, if any
  HIDDEN_TAG, // any bytes
  ORDER_TAG,  // a float
};

typedef struct {
  float rgba[4];
} PartColor;

// A part's user data: this, and then its path. A width of 0 means that the rect or the size was not given.
typedef struct {
  float rect[4], size[2];
} PartImage;

static inline float order_in_tag(const void *tag) { return tag ? *(const float *)tag : 0; }

// Parts are drawn by rising `order`, and then oldest first.
static inline uint64_t drawing_rank(float order, int64_t part_id) {
  return (uint64_t)float_rank(order + 0) << 32 | (uint32_t)part_id;
}

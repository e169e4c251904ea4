// Turns a fuzzer's bytes into choices and coordinates, and reports a broken promise.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition, __FILE__, __LINE__))

static inline _Noreturn void broken(const char *condition, const char *file, int line) {
  (void)fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
  abort();
}

typedef struct {
  const uint8_t *at;
  size_t left;
} Input;

// Zero once the input has run out.
static inline uint8_t take_byte(Input *input) {
  if (input->left == 0) return 0;
  input->left--;
  return *input->at++;
}

// A coarse grid makes repeated, collinear and coplanar points common. Nudges make them nearly so.
typedef enum { GRID_COARSE, GRID_FINE, GRID_NUDGED, GRID_ANY_FLOAT, GRID_KINDS } GridKind;

typedef struct {
  GridKind kind;
  float spacing, origin;
} Ruler;

// Spacings run from 1e-5 to 400 metres, and origins out to the coordinate limit.
static inline Ruler take_ruler(Input *input, GridKind kind) {
  static const float ORIGINS[] = {0, 0, 0, 0, 0.1F, -37.3F, 1e4F, -9e5F};
  uint8_t choice = take_byte(input);
  return (Ruler){kind, ldexpf(choice & 1 ? 1 : 0.7F, (choice >> 1) % 26 - 16), ORIGINS[take_byte(input) % 8]};
}

// Always finite and within the coordinate limit, as the binding sees to.
static inline float take_coordinate(Input *input, Ruler ruler) {
  if (ruler.kind == GRID_ANY_FLOAT) {
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) bits = bits << 8 | take_byte(input);
    float value;
    memcpy(&value, &bits, sizeof value);
    return fabsf(value) <= 1e6F ? value : 0;
  }
  float steps = (float)(ruler.kind == GRID_FINE ? take_byte(input) - 128 : take_byte(input) % 16 - 8);
  if (ruler.kind == GRID_NUDGED) {
    uint8_t nudge = take_byte(input);
    steps += ldexpf((float)(nudge % 8 - 4), -(nudge / 8));
  }
  return ruler.origin + ruler.spacing * steps;
}

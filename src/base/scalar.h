// Float helpers whose bits are the same everywhere. libm's fminf and fmaxf differ on zeros and NaN.
#pragma once

#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846
#define PI_F ((float)PI)

static inline float min_of(float a, float b) { return a < b ? a : b; }
static inline float max_of(float a, float b) { return a > b ? a : b; }
static inline float clamp_to(float value, float low, float high) { return min_of(max_of(value, low), high); }
static inline float square(float value) { return value * value; }
static inline float inverse_or_zero(float value) { return value > FLT_MIN ? 1 / value : 0; }
static inline int min_int(int a, int b) { return a < b ? a : b; }
static inline int max_int(int a, int b) { return a > b ? a : b; }

// Elementary functions of doubles, in lanes, from + - * / alone: libm's bits vary by platform.
// Each reduces its argument to a short interval and sums a Taylor series there.
#pragma once

#include "base/lanes.h"

#if LANES == 1
enum { DOUBLE_LANES = 1 };
typedef double Doubles;
typedef uint64_t Words;
#define WHERE(condition) (-(Words)(condition))
#else
enum { DOUBLE_LANES = LANES / 2 };
typedef double Doubles __attribute__((vector_size(4 * LANES), may_alias));
typedef uint64_t Words __attribute__((vector_size(4 * LANES)));
#define WHERE(condition) ((Words)(condition))
#endif

#define DOUBLE_ROUNDER 6755399441055744.0 // as FLOAT_ROUNDER
#define SIGN_BIT (UINT64_C(1) << 63)
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

LANES_INLINE Doubles doubles(double value) { return value - (Doubles){0}; }

LANES_INLINE Words as_words(Doubles value) {
  Words words;
  memcpy(&words, &value, sizeof words);
  return words;
}

LANES_INLINE Doubles as_doubles(Words words) {
  Doubles value;
  memcpy(&value, &words, sizeof value);
  return value;
}

LANES_INLINE Doubles pick(Words where, Doubles yes, Doubles no) {
  return as_doubles((where & as_words(yes)) | (~where & as_words(no)));
}
LANES_INLINE Doubles doubles_abs(Doubles x) { return as_doubles(as_words(x) & ~SIGN_BIT); }
LANES_INLINE Doubles doubles_min(Doubles a, Doubles b) { return pick(WHERE(b < a), b, a); }
LANES_INLINE Doubles doubles_max(Doubles a, Doubles b) { return pick(WHERE(b > a), b, a); }
LANES_INLINE Doubles doubles_round(Doubles x) { return (x + DOUBLE_ROUNDER) - DOUBLE_ROUNDER; }

LANES_INLINE Doubles doubles_sqrt(Doubles x) {
#if LANES == 1
  return sqrt(x);
#elif LANES == 16
  return _mm512_sqrt_pd(x);
#elif LANES == 8
  return _mm256_sqrt_pd(x);
#else
  return (Doubles){sqrt(x[0]), sqrt(x[1])};
#endif
}

// 1 + x/(k(k+1)) (1 + x/((k+2)(k+3)) (...)): the cosine's series for k = 1, and sin(r)/r for k = 2.
LANES_INLINE Doubles alternate_factorials(Doubles x, int first) {
  Doubles sum = doubles(1);
#pragma GCC unroll 8
  for (int k = first + 14; k >= first; k -= 2) sum = 1.0 + sum * (x * (1.0 / (k * (k + 1))));
  return sum;
}

// The sine of x plus `quarters` quarter turns.
LANES_INLINE Doubles doubles_sine(Doubles x, unsigned quarters) {
  Doubles shifted = x * (2 / PI) + DOUBLE_ROUNDER, k = shifted - DOUBLE_ROUNDER;
  Doubles r = ((x - k * 0x1.921fb544p0) - k * 0x1.0b4611a6p-34) - k * 0x1.3198a2e037073p-69;
  r = doubles_max(doubles_min(r, doubles(1)), doubles(-1)); // a huge x reduces badly
  Words quadrant = as_words(shifted) + quarters;
  Doubles value = pick(-(quadrant & 1), alternate_factorials(-r * r, 1), r * alternate_factorials(-r * r, 2));
  return as_doubles(as_words(value) ^ (quadrant & 2) << 62);
}

LANES_INLINE Doubles power_of_two(Doubles whole) { return as_doubles((as_words(whole + DOUBLE_ROUNDER) + 1023) << 52); }

LANES_INLINE Doubles doubles_exp(Doubles x) {
  x = doubles_max(doubles_min(x, doubles(710)), doubles(-746));
  Doubles k = doubles_round(x * (1 / (LN2_HIGH + LN2_LOW))), r = (x - k * LN2_HIGH) - k * LN2_LOW, sum = doubles(1);
#pragma GCC unroll 13
  for (int n = 13; n >= 1; n--) sum = 1.0 + sum * (r * (1.0 / n));
  Doubles half = doubles_round(k * 0.5); // in two factors, so that neither overflows
  return sum * power_of_two(half) * power_of_two(k - half);
}

// s + s x/3 + s x^2/5 + ...: artanh s for x = s^2, and arctan s for x = -s^2.
LANES_INLINE Doubles odd_reciprocals(Doubles s, Doubles x, int terms) {
  Doubles sum = doubles(0);
#pragma GCC unroll 20
  for (int n = terms; n >= 1; n--) sum = (sum + 1.0 / (2 * n + 1)) * x;
  return s + s * sum;
}

LANES_INLINE Doubles doubles_log(Doubles x) {
  Words tiny = WHERE(x < DBL_MIN), bits = as_words(pick(tiny, x * 0x1p54, x));
  Doubles exponent =
      as_doubles(as_words(doubles(0x1p52)) | bits >> 52) - (0x1p52 + 1023) - pick(tiny, doubles(54), doubles(0));
  Doubles mantissa = as_doubles((bits & ((UINT64_C(1) << 52) - 1)) | as_words(doubles(1)));
  Words high = WHERE(mantissa > 1.4142135623730951);
  mantissa = pick(high, mantissa * 0.5, mantissa);
  exponent = pick(high, exponent + 1.0, exponent);
  Doubles s = (mantissa - 1.0) / (mantissa + 1.0);
  Doubles result = exponent * LN2_HIGH + (2.0 * odd_reciprocals(s, s * s, 10) + exponent * LN2_LOW);
  result = pick(WHERE(x > DBL_MAX), x, result);
  return pick(WHERE(x > 0.0), result, pick(WHERE(x == 0.0), doubles(-INFINITY), doubles(NAN)));
}

LANES_INLINE Doubles doubles_pow(Doubles x, Doubles y) {
  Doubles size = doubles_exp(y * doubles_log(doubles_abs(x)));
  Words huge = WHERE(doubles_abs(y) >= 0x1p51), whole = huge | WHERE(doubles_round(y) == y);
  Doubles signed_size = as_doubles(as_words(size) | (as_words(y + DOUBLE_ROUNDER) & ~huge) << 63);
  Doubles result = pick(WHERE(x < 0.0), pick(whole, signed_size, doubles(NAN)), size);
  return pick(WHERE(y == 0.0) | WHERE(x == 1.0), doubles(1), result);
}

LANES_INLINE Doubles doubles_atan2(Doubles y, Doubles x) {
  Doubles run = doubles_abs(x), rise = doubles_abs(y);
  Words steep = WHERE(rise > run);
  Doubles t = pick(steep, run, rise) / pick(steep, rise, run);
  t = pick(WHERE(rise == run), pick(WHERE(run == 0.0), run, doubles(1)), t);
  Words far = WHERE(t > 0.41421356237309503); // tan(pi/8)
  t = pick(far, (t - 1.0) / (t + 1.0), t);
  Doubles angle = odd_reciprocals(t, -t * t, 20) + pick(far, doubles(PI / 4), doubles(0));
  angle = pick(steep, PI / 2 - angle, angle);
  angle = pick(-(as_words(x) >> 63), PI - angle, angle);
  return as_doubles(as_words(angle) | (as_words(y) & SIGN_BIT));
}

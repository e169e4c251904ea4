// The kernels are compiled once for each instruction set. This chooses among them.
#pragma once

#include "engine/dynamics/kernel_types.h"
#if TOPPLE_DIMENSIONS == 2
#define KERNEL_SET(name) topple_kernels_2d_##name
#else
#define KERNEL_SET(name) topple_kernels_3d_##name
#endif

extern const Kernels KERNEL_SET(single), KERNEL_SET(baseline), KERNEL_SET(avx2), KERNEL_SET(avx512);

static inline const Kernels *kernels_for(Simd simd) {
#ifdef __x86_64__
  if (simd == SIMD_AVX512) return &KERNEL_SET(avx512);
  if (simd == SIMD_AVX2) return &KERNEL_SET(avx2);
#endif
  (void)simd;
  return &KERNEL_SET(baseline);
}

// One lane wide, for constraints that must be solved one at a time.
static inline const Kernels *kernels_in_turn(void) { return &KERNEL_SET(single); }

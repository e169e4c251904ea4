// The seam. Everything that sim/ knows about a dimension, it learns from this header.
#pragma once

#include "d2/form.h"
#include "d2/hull.h"
#include "d2/manifold.h"
#include "d2/mesh.h"
#include "d2/records.h"
#include "d2/rig.h"
#include "d2/seam.h"
#include "d2/space.h"

#define MESH_CORE_HEADER "mesh/d2/core.h"
#define JOINT_LANES_HEADER "d2/joint_lanes.h"
#define STATE_FIELDS_HEADER "d2/state_fields.h"

extern const Kernels topple_kernels_2d_single, topple_kernels_2d_baseline, topple_kernels_2d_avx2,
    topple_kernels_2d_avx512;

static inline const Kernels *kernels_for(Simd simd) {
#ifdef __x86_64__
  if (simd == SIMD_AVX512) return &topple_kernels_2d_avx512;
  if (simd == SIMD_AVX2) return &topple_kernels_2d_avx2;
#endif
  (void)simd;
  return &topple_kernels_2d_baseline;
}

static inline const Kernels *kernels_in_turn(void) { return &topple_kernels_2d_single; }

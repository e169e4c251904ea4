// The seam. Everything that sim/ knows about a dimension, it learns from this header.
#pragma once

#include "d3/form.h"
#include "d3/hull.h"
#include "d3/inertia.h"
#include "d3/manifold.h"
#include "d3/mesh.h"
#include "d3/records.h"
#include "d3/rig.h"
#include "d3/seam.h"
#include "d3/space.h"

#define MESH_CORE_HEADER "mesh/d3/core.h"
#define JOINT_LANES_HEADER "d3/joint_lanes.h"
#define STATE_FIELDS_HEADER "d3/state_fields.h"

extern const Kernels topple_kernels_3d_single, topple_kernels_3d_baseline, topple_kernels_3d_avx2,
    topple_kernels_3d_avx512;

static inline const Kernels *kernels_for(Simd simd) {
#ifdef __x86_64__
  if (simd == SIMD_AVX512) return &topple_kernels_3d_avx512;
  if (simd == SIMD_AVX2) return &topple_kernels_3d_avx2;
#endif
  (void)simd;
  return &topple_kernels_3d_baseline;
}

static inline const Kernels *kernels_in_turn(void) { return &topple_kernels_3d_single; }

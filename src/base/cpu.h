// What the machine offers: instruction sets, cores, a clock and the floating-point mode.
#pragma once

#include <stdint.h>

typedef enum { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512, SIMD_COUNT } Simd;

extern const char *const SIMD_NAMES[SIMD_COUNT];

// The widest instruction set that the CPU has and TOPPLE_SIMD allows; SIMD_COUNT if that names none.
Simd cpu_simd(void);
// The cores that this process may run on and that its CPU quota allows, or TOPPLE_CORES.
int cpu_cores(void);
double cpu_seconds(void);

// Sets rounding to nearest with subnormals kept and no traps. Returns the mode to put back.
uint64_t cpu_enter_float_mode(void);
void cpu_leave_float_mode(uint64_t mode);

// A hint inside a spin loop.
static inline void cpu_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

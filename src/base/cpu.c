#include "base/cpu.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <sched.h>
#include <time.h>
#include <unistd.h>
#endif

#include "base/cgroup.h"

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "Topple needs exact floating point, infinity and NaN: build it without -ffast-math"
#endif

const char *const SIMD_NAMES[SIMD_COUNT] = {"baseline", "avx2", "avx512"};

static Simd widest_simd(void) {
#if defined(__x86_64__) && !defined(TOPPLE_NO_AVX)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi")) return SIMD_BASELINE;
  // VBMI2 marks the generations whose clock does not drop under AVX-512.
  bool has_avx512 =
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
  return has_avx512 ? SIMD_AVX512 : SIMD_AVX2;
#else
  return SIMD_BASELINE;
#endif
}

Simd cpu_simd(void) {
  Simd widest = widest_simd();
  const char *cap = getenv("TOPPLE_SIMD");
  if (!cap || !*cap) return widest;
  for (Simd simd = SIMD_BASELINE; simd < SIMD_COUNT; simd++) {
    if (strcmp(cap, SIMD_NAMES[simd]) == 0) return simd < widest ? simd : widest;
  }
  return SIMD_COUNT;
}

// Less than 1 if the system does not say.
static long allowed_cores(void) {
#ifdef _WIN32
  DWORD_PTR allowed, all;
  return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) ? __builtin_popcountll(allowed) : 0;
#elif defined(__linux__)
  static atomic_int quota = -1; // read once, since every new world asks
  if (quota < 0) quota = cgroup_cores("");
  cpu_set_t allowed;
  long cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  return quota > 0 && quota < cores ? quota : cores;
#elif defined(_SC_NPROCESSORS_ONLN)
  return sysconf(_SC_NPROCESSORS_ONLN);
#else
  return 0;
#endif
}

int cpu_cores(void) {
  const char *given = getenv("TOPPLE_CORES");
  long cores = given ? strtol(given, NULL, 10) : 0;
  if (cores < 1) cores = allowed_cores();
  return cores < 1 ? 1 : (int)(cores < INT16_MAX ? cores : INT16_MAX);
}

double cpu_seconds(void) {
#ifdef _WIN32
  LARGE_INTEGER ticks, per_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&per_second);
  return (double)ticks.QuadPart / (double)per_second.QuadPart;
#else
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}

#if defined(__SSE2__)
enum { MXCSR_DEFAULT = 0x1F80 };
static uint64_t read_mode(void) { return __builtin_ia32_stmxcsr(); }
void cpu_leave_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr((unsigned)mode); }
#define STANDARD_MODE MXCSR_DEFAULT
#elif defined(__aarch64__)
static uint64_t read_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void cpu_leave_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#define STANDARD_MODE 0
#else
static uint64_t read_mode(void) { return (uint64_t)fegetround(); }
void cpu_leave_float_mode(uint64_t mode) { fesetround((int)mode); }
#define STANDARD_MODE FE_TONEAREST
#endif

uint64_t cpu_enter_float_mode(void) {
  uint64_t mode = read_mode();
  cpu_leave_float_mode(STANDARD_MODE);
  return mode;
}

// The engine and its binding are compiled once for each dimension, each time as a single unit in
// which every INTERNAL name is private. So the dimensions share source and names, but no symbol.
// Tests and linters compile the same files one by one.
#pragma once

#ifdef TOPPLE_UNIT
#define INTERNAL static __attribute__((unused))
#else
#define INTERNAL
#endif

// The share of the CPU that Linux's control groups allow this process, as a container sets it.
#pragma once

// In cores, rounded up; or 0 if there is no quota. `root` is put before /proc and /sys.
int cgroup_cores(const char *root);

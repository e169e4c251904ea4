#include "base/cgroup.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 1024 };

static FILE *open_in(const char *folder, const char *name) {
  char path[3 * LONGEST_LINE];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return fopen(path, "re");
}

// The first two numbers in a file. What is missing, or is "max", reads as 0.
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
  char line[LONGEST_LINE], *rest;
  FILE *file = open_in(folder, name);
  if (!file || !fgets(line, sizeof line, file)) line[0] = '\0';
  if (file) fclose(file);
  numbers[0] = strtoll(line, &rest, 10);
  numbers[1] = strtoll(rest, NULL, 10);
}

static long long cores_of_group(const char *folder, bool is_version_2) {
  long long numbers[3]; // the quota and the period
  read_numbers(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", numbers);
  if (!is_version_2) read_numbers(folder, "cpu.cfs_period_us", numbers + 1);
  return numbers[0] > 0 && numbers[1] > 0 ? (numbers[0] - 1) / numbers[1] + 1 : INT16_MAX;
}

static bool lists_cpu(const char *controllers) {
  char list[LONGEST_LINE + 2];
  snprintf(list, sizeof list, ",%s,", controllers);
  return strstr(list, ",cpu,");
}

// Every ancestor's quota applies too. That also covers a container whose own group is mounted as the root.
static long long cores_along(const char *root, char *group, bool is_version_2, long long cores) {
  for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
    *end = '\0';
    char folder[2 * LONGEST_LINE];
    snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, is_version_2 ? "" : "/cpu", group);
    long long allowed = cores_of_group(folder, is_version_2);
    if (allowed < cores) cores = allowed;
  }
  return cores;
}

int cgroup_cores(const char *root) {
  FILE *file = open_in(root, "proc/self/cgroup");
  if (!file) return 0;
  long long cores = INT16_MAX;
  // Each line is "NUMBER:CONTROLLERS:GROUP". Version 2 names no controllers.
  for (char line[LONGEST_LINE]; fgets(line, sizeof line, file);) {
    char *controllers = strchr(line, ':'), *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) continue;
    *group++ = '\0';
    if (!*controllers || lists_cpu(controllers)) cores = cores_along(root, group, !*controllers, cores);
  }
  fclose(file);
  return cores < INT16_MAX ? (int)cores : 0;
}

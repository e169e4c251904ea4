// Reads quotas from made-up copies of /proc and /sys.
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cgroup.h"
#include "support.h"

#define GROUPS "proc/self/cgroup"
#define CGROUP(name) ("sys/fs/cgroup/" name)

static void write_file(const char *root, const char *name, const char *text) {
  char path[256];
  snprintf(path, sizeof path, "%s/%s", root, name);
  for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(path, 0700);
  }
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fprintf(file, "%s\n", text);
  fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

// Takes names and texts in turn.
static int cores_among(const char *const *files) {
  char root[] = "/tmp/topple-cgroup-XXXXXX";
  assert_non_null(mkdtemp(root));
  for (; *files; files += 2) write_file(root, files[0], files[1]);
  int cores = cgroup_cores(root);
  nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  return cores;
}
#define CORES(...) cores_among((const char *const[]){__VA_ARGS__, NULL})

DEFINE_TEST(a_quota_is_rounded_up_to_whole_cores) {
  assert_int_equal(CORES(GROUPS, "0::/", CGROUP("cpu.max"), "200000 100000"), 2);
  assert_int_equal(CORES(GROUPS, "0::/", CGROUP("cpu.max"), "250000 100000"), 3);
  assert_int_equal(CORES(GROUPS, "0::/", CGROUP("cpu.max"), "1000 100000"), 1);
}

DEFINE_TEST(the_least_quota_of_the_groups_above_counts) {
  assert_int_equal(CORES(GROUPS, "0::/a/b:1/c", CGROUP("a/b:1/c/cpu.max"), "max 100000", CGROUP("a/b:1/cpu.max"),
                         "8000 1000", CGROUP("a/cpu.max"), "3000 1000", CGROUP("other/cpu.max"), "1000 1000"),
                   3);
}

DEFINE_TEST(version_1_is_read_where_a_container_has_it_mounted) {
  assert_int_equal(CORES(GROUPS, "5:cpuset:/pinned\n4:cpuacct,cpu:/docker/3f\n0::/", CGROUP("cpu/cpu.cfs_quota_us"),
                         "4000", CGROUP("cpu/cpu.cfs_period_us"), "1000", CGROUP("cpu/pinned/cpu.cfs_quota_us"), "1000",
                         CGROUP("cpu/pinned/cpu.cfs_period_us"), "1000"),
                   4);
}

DEFINE_TEST(there_may_be_no_quota) {
  assert_int_equal(CORES("other", ""), 0);
  assert_int_equal(CORES(GROUPS, "0::/", CGROUP("cpu.max"), "max 100000"), 0);
  assert_int_equal(CORES(GROUPS, "odd\n0::/", CGROUP("cpu.max"), "5 0"), 0);
  assert_int_equal(
      CORES(GROUPS, "1:cpu:/", CGROUP("cpu/cpu.cfs_quota_us"), "-1", CGROUP("cpu/cpu.cfs_period_us"), "1000"), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_quota_is_rounded_up_to_whole_cores),
      TEST(the_least_quota_of_the_groups_above_counts),
      TEST(version_1_is_read_where_a_container_has_it_mounted),
      TEST(there_may_be_no_quota),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

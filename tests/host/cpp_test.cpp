// The API from C++. This file is compiled once for each dimension, and both are linked into one program.
#include <topple/api.h>

#include <cmath>
#include <memory>
#include <vector>

// The template's two instances must not be mistaken for each other.
bool TOPPLE_SYMBOL(crates_fall)() {
  ToppleWorld *made = nullptr;
  if (topple_world_create(nullptr, &made).code) return false;
  std::unique_ptr<ToppleWorld, void (*)(ToppleWorld *)> world(made, topple_world_destroy);
  std::vector<ToppleId> crates(3);
  TopplePartDef crate = topple_part_def();
  crate.shape.type = TOPPLE_BOX_SHAPE;
  crate.shape.size = crate.scale;
  for (ToppleId &id : crates) {
    crate.position.x += 2;
    if (topple_body_create(made, nullptr, &crate, 1, &id).code) return false;
  }
  std::vector<TopplePose> poses(crates.size());
  if (topple_world_step(made, 0.1, nullptr, nullptr).code ||
      topple_body_poses(made, crates.data(), 3, 1, poses.data()).code)
    return false;
  return poses[2].position.x == 6 && std::fabs(poses[2].position.y + 0.05F) < 0.02F;
}

#if TOPPLE_DIMENSIONS == 3
bool topple2_crates_fall();

int main() { return topple2_crates_fall() && topple3_crates_fall() ? 0 : 1; }
#endif

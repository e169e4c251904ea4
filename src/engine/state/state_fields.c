// Every field of every record in a world's state, and how it is saved.
#include "engine/dynamics/joints/joint.h"
#include "engine/state/codec.h"

#if TOPPLE_DIMENSIONS == 2
#include "engine/state/2d/state_fields.h"
#else
#include "engine/state/3d/state_fields.h"
#endif

#define RECORD State
static const StateField STATE_TABLE[] = {
    DESCRIBED_FLOATS(settings.meter),
    DESCRIBED_FLOATS(settings.up),
    DESCRIBED_FLOATS(settings.gravity),
    DESCRIBED_FLOATS(settings.bounds),
    DESCRIBED(settings.dt),
    DESCRIBED(settings.substeps),
    DESCRIBED(settings.sleep),
    DESCRIBED(settings.continuous),
    DESCRIBED(time),
    DESCRIBED(steps),
    SECONDS(unspent_time, MOST_SECONDS),
    SIZES(last_substep, 1),
    SIZES(lookahead, 1),
    WHOLE(disorder, 0x1p30F),
    WHOLE(last_maker, MOST_COUNT),
    FLAG(efforts.is_raised),
    FLAG(efforts.is_muted),
    FLAG(efforts.is_crowded),
    BY_HAND(parts),
    BY_HAND(shapes),
    BY_HAND(bodies),
    BY_HAND(states),
    BY_HAND(last_standing),
    BY_HAND(footings),
    BY_HAND(contacts),
    BY_HAND(joints),
    BY_HAND(hooks),
    BY_HAND(meetings),
    BY_HAND(saved_hooks),
    BY_HAND(awake),
    BY_HAND(movers),
    BY_HAND(contact_groups),
    BY_HAND(joint_groups),
    BY_HAND(direct_joints),
    BY_HAND(followed),
    BY_HAND(regions),
    BY_HAND(efforts.joiners),
    BY_HAND(efforts.alarms),
    BY_HAND(shape_marks),
    BY_HAND(body_marks),
    BY_HAND(paired_boxes),
    BY_HAND(candidates),
    BY_HAND(mesh_pairs),
    BY_HAND(notices),
    BY_HAND(broken_joints),
    BY_HAND(removed_parts),
    BY_HAND(parts_to_release),
    REBUILT(last_public_id),
    REBUILT(heap),
    REBUILT(mass_sums),
    REBUILT(all_bodies),
    REBUILT(all_joints),
    REBUILT(named),
    REBUILT(awake_kinematics),
    REBUILT(iterative_joints),
    REBUILT(breakable_joints),
    REBUILT(is_followed),
    REBUILT(visit),
    REBUILT(efforts.of_bodies),
    REBUILT(efforts.of_contacts),
    REBUILT(efforts.of_joints),
    REBUILT(fixed_tree),
    REBUILT(moving_tree),
    REBUILT(summaries),
    REBUILT(scenery_moved_at),
    REBUILT(clear_at),
    REBUILT(emerging),
    REBUILT(piled),
    REBUILT(moved_shapes),
    REBUILT(unplaced_shapes),
    REBUILT(unplaced_bodies),
    REBUILT(placed_bodies),
    REBUILT(contact_map),
    REBUILT(hook_lists),
    REBUILT(hook_counts),
    REBUILT(part_listeners),
    REBUILT(meeting_map),
    REBUILT(dirty_meetings),
    {0},
};
#undef RECORD

#define RECORD Part
static const StateField PART_TABLE[] = {
    DESCRIBED(body),
    DESCRIBED(parent),
    DESCRIBED(shape_count),
    DESCRIBED(def.traits.layers),
    DESCRIBED(def.traits.collides_with),
    DESCRIBED_FLOATS(def.traits.density),
    DESCRIBED_FLOATS(def.traits.friction),
    DESCRIBED_FLOATS(def.traits.restitution),
    DESCRIBED_FLOATS(def.traits.rolling),
    DESCRIBED_FLOATS(def.traits.surface_speed),
    DESCRIBED_FLOATS(def.traits.one_way.direction),
    DESCRIBED(def.traits.one_way.is_up),
    DESCRIBED(def.traits.collide),
    DESCRIBED(def.traits.sensor),
    DESCRIBED_BLOB(def.traits.group),
    DESCRIBED_FLOATS(def.mass),
    DESCRIBED_FLOATS(def.local),
    DESCRIBED(def.form.kind),
    DESCRIBED_FLOATS(def.form.size),
    DESCRIBED_BLOB(def.form.points),
    DIM_FINISH_FIELDS,
    BY_HAND(def.traits.ignore),
    BY_HAND(joints),
    REBUILT(def.traits.tags),
    REBUILT(def.own_traits),
    REBUILT(def.name),
    REBUILT(def.user_data),
    REBUILT(serial),
    REBUILT(public_id),
    REBUILT(children),
    REBUILT(siblings),
    REBUILT(rank),
    REBUILT(by_name),
    REBUILT(hooks),
    REBUILT(first_shape),
    REBUILT(placed),
    REBUILT(solid),
    {0},
};
#undef RECORD

// Only those that are not static have anything to code.
#define RECORD Shape
static const StateField SHAPE_TABLE[] = {
    FLOATS(box, MOST_LENGTH),
    BY_HAND(contacts),
    BY_HAND(in_body),
    REBUILT(layers),
    REBUILT(collides_with),
    REBUILT(body),
    REBUILT(part),
    REBUILT(group),
    REBUILT(flags),
    REBUILT(reach),
    REBUILT(friction),
    REBUILT(restitution),
    REBUILT(revision),
    REBUILT(hull),
    {0},
};
#undef RECORD

#define RECORD Body
static const StateField BODY_TABLE[] = {
    DESCRIBED(root),
    DESCRIBED(def.type),
    DESCRIBED(def.enabled),
    DESCRIBED(def.upright),
    DESCRIBED(def.bullet),
    DESCRIBED_FLOATS(def.mover.max_slope),
    DESCRIBED_FLOATS(def.mover.step_height),
    DESCRIBED_FLOATS(def.mover.snap),
    DESCRIBED_FLOATS(def.mover.push_force),
    DESCRIBED(def.mover.shovable),
    DESCRIBED(def.mover.turns_with_ground),
    DESCRIBED_FLOATS(mass),
    DESCRIBED_FLOATS(inertia),
    DESCRIBED_FLOATS(center_of_mass),
    SIZES(heaviest_link, FLT_MAX),
    FLAG(is_anchored),
    SECONDS(trend.time, MOST_SECONDS),
    FLOATS(trend.linear, MOST_RATE),
    FLOATS(trend.angular, MOST_RATE),
    SECONDS(squeeze.time, MOST_SECONDS),
    SIZES(squeeze.speed, FLT_MAX),
    FLOATS(lift, MOST_LENGTH),
    FLAG(is_unmeasured),
    FLAG(center_has_moved),
    SIZES(last_need, FLT_MAX),
    WHOLE(effort_level, EFFORT_LEVELS - 1),
    FLAG(is_alarmed),
    FLAG(is_muted),
    FLAG(are_mechanisms_muted),
    FLAG(is_capped),
    FLAG(is_crowded),
    BY_HAND(shapes),
    BY_HAND(joints),
    REBUILT(joint_count),
    REBUILT(part_count),
    REBUILT(contact_colors),
    REBUILT(joint_colors),
    REBUILT(awake_index),
    REBUILT(linked),
    REBUILT(thinnest),
    REBUILT(visit),
    REBUILT(thin_contacts),
    REBUILT(lively_contacts),
    REBUILT(bend),
    REBUILT(first_hit),
    REBUILT(in_world),
    REBUILT(layers),
    REBUILT(mass_sums),
    {0},
};
#undef RECORD

#define RECORD BodyState
static const StateField BODY_STATE_TABLE[] = {
    DESCRIBED_FLOATS(origin),
    DESCRIBED_FLOATS(angle),
    MOTION_FIELDS(velocity, DESCRIBED_FLOATS),
    DESCRIBED_FLOATS(local_center),
    DESCRIBED_FLOATS(force.gravity),
    DESCRIBED_FLOATS(drag),
    DESCRIBED_FLOATS(angular_drag),
    DESCRIBED_FLOATS(max_speed),
    FLOATS(center, MOST_LENGTH),
    FLOATS(remainder, MOST_LENGTH),
    SIZES(velocity.still_for, MOST_SECONDS),
    MOTION_FIELDS(move, FLOATS, MOST_LENGTH),
    SIZES(move.sweep, MOST_LOAD),
    MOTION_FIELDS(force, FLOATS, 1e31F),
    MOTION_FIELDS(start_velocity, FLOATS, MOST_RATE),
    FLOATS(leash, MOST_LENGTH),
    FLOATS(leash_turn, MOST_LENGTH),
    SIZES(leash_pace, MOST_LOAD),
    DIM_BODY_STATE_FIELDS,
    BY_HAND(slot),
    BY_HAND(extent),
    BY_HAND(reach),
    REBUILT(start_velocity.still_for),
    REBUILT(inverse_mass),
    REBUILT(inverse_inertia),
    REBUILT(core),
    REBUILT(standing),
    {0},
};
#undef RECORD

#define RECORD Standing
static const StateField STANDING_TABLE[] = {MOTION_FIELDS(force, FLOATS, 1e36F), WHOLE(force.makers, 0x1p32F), {0}};
#undef RECORD

#define RECORD Footing
static const StateField FOOTING_TABLE[] = {
    FLOATS(normal, MOST_UNIT),
    FLOATS(point, MOST_LENGTH),
    FLOATS(velocity, MOST_RATE),
    FLOATS(ground_velocity, MOST_LOAD),
    SIZES(load, FLT_MAX),
    FLOATS(perch, MOST_LENGTH),
    FLAG(crushed),
    FLAG(is_pushing),
    BY_HAND(ground),
    {0},
};
#undef RECORD

#define RECORD Contact
static const StateField CONTACT_TABLE[] = {
    FLOATS(manifold.normal, MOST_UNIT),
    FLOATS(manifold.anchor, MOST_LENGTH),
    FLOATS(manifold.radius_a, MOST_LENGTH),
    FLOATS(manifold.radius_b, MOST_LENGTH),
    FLOATS(manifold.max_slide, FLT_MAX),
    LOADS(manifold.impulses),
    LOADS(manifold.friction_impulse),
    LOADS(manifold.rolling_impulse),
    LOADS(manifold.total_impulse),
    SIZES(manifold.friction, 2e6F),
    SIZES(manifold.rolling, MOST_LOAD),
    FLOATS(manifold.surface_speed, MOST_RATE),
    DIM_MANIFOLD_FIELDS,
    SIZES(restitution, 100),
    BY_HAND(manifold.flags),
    BY_HAND(shapes),
    BY_HAND(edges),
    REBUILT(manifold.body_a),
    REBUILT(manifold.body_b),
    REBUILT(index),
    {0},
};
#undef RECORD

#define RECORD Candidate
static const StateField CANDIDATE_TABLE[] = {
    FLOATS(normal, MOST_UNIT), FLOATS(gap, FLT_MAX), WHOLE(shares, 0x1p31F - 0x1p8F),
    BY_HAND(shapes),           REBUILT(bodies),      {0},
};
#undef RECORD

#define RECORD MeshPair
static const StateField MESH_PAIR_TABLE[] = {
    FLOATS(clearance, FLT_MAX), BY_HAND(shapes), REBUILT(cache), REBUILT(bodies), {0},
};
#undef RECORD

#define RECORD PairedBox
static const StateField PAIRED_BOX_TABLE[] = {FLOATS(box, MOST_LENGTH), {0}};
#undef RECORD

#define MOUNT_FIELDS_OF(side)                                                                                          \
  DESCRIBED(def.mounts[side].part), DESCRIBED_FLOATS(def.mounts[side].anchor),                                         \
      DESCRIBED_FLOATS(def.mounts[side].axis), DESCRIBED_FLOATS(def.mounts[side].angle),                               \
      DESCRIBED_FLOATS(def.mounts[side].axle), REBUILT(def.mounts[side].body)

#define RECORD Joint
static const StateField JOINT_TABLE[] = {
    DESCRIBED(def.tuning.type),
    DESCRIBED(def.tuning.has_limits),
    DESCRIBED(def.tuning.has_motor),
    DESCRIBED_FLOATS(def.tuning.low),
    DESCRIBED_FLOATS(def.tuning.high),
    DESCRIBED_FLOATS(def.tuning.motor_speed),
    DESCRIBED_FLOATS(def.tuning.motor_force),
    DESCRIBED_FLOATS(def.tuning.rest),
    DESCRIBED_FLOATS(def.tuning.length),
    DESCRIBED_FLOATS(def.tuning.hertz),
    DESCRIBED_FLOATS(def.tuning.damping),
    MOUNT_FIELDS_OF(0),
    MOUNT_FIELDS_OF(1),
    DESCRIBED(def.collide),
    DESCRIBED_FLOATS(def.break_force),
    DESCRIBED_FLOATS(def.break_torque),
    DESCRIBED_FLOATS(rig.angle),
    BY_HAND(rig.spring_mass),
    LOADS(rig.spring_impulse),
    LOADS(rig.motor_impulse),
    LOADS(rig.low_impulse),
    LOADS(rig.high_impulse),
    LOADS(rig.row_impulses),
    FLOATS(rig.projected_energy, FLT_MAX),
    FLOATS(rig.low, MOST_LOAD),
    FLOATS(rig.high, MOST_LOAD),
    FLOATS(rig.rest, MOST_LENGTH),
    SIZES(rig.motor_force, FLT_MAX),
    FLOATS(rig.winch_rate, MOST_LOAD),
    MOTION_FIELDS(rig.load, FLOATS, FLT_MAX),
    SIZES(rig.load.needed_rate, FLT_MAX),
    MOTION_FIELDS(blow, FLOATS, FLT_MAX),
    WHOLE(blow_step, MOST_COUNT),
    WHOLE(winding.step, MOST_COUNT),
    FLOATS(winding.change, MOST_LENGTH),
    FLOATS(winding.last_change, MOST_LENGTH),
    WHOLE(steps_unbreakable, UINT8_MAX),
    WHOLE(build, 0x1p64F),
    DIM_JOINT_FIELDS,
    BY_HAND(edges),
    BY_HAND(part_edges),
    BY_HAND(group),
    BY_HAND(is_broken),
    REBUILT(blow.sweep),
    REBUILT(rig.base),
    REBUILT(rig.tip),
    REBUILT(rig.flags),
    REBUILT(rig.base_anchor),
    REBUILT(rig.tip_anchor),
    REBUILT(rig.motor_speed),
    REBUILT(rig.hertz),
    REBUILT(rig.damping),
    REBUILT(serial),
    REBUILT(public_id),
    REBUILT(def.name),
    REBUILT(in_world),
    REBUILT(index),
    REBUILT(direct_cost),
    {0},
};
#undef RECORD

#define RECORD Region
static const StateField REGION_TABLE[] = {WHOLE(bodies, 0x1p30F), BY_HAND(leader), {0}};
#undef RECORD

// A script describes its hooks, by adding them again.
#define RECORD Hook
static const StateField HOOK_TABLE[] = {
    DESCRIBED(event),
    DESCRIBED(layers[0]),
    DESCRIBED(layers[1]),
    DESCRIBED(per_body),
    DESCRIBED(enabled),
    DESCRIBED(wakes),
    DESCRIBED(is_field),
    DESCRIBED(has_bodies),
    DESCRIBED(repeats),
    DESCRIBED(period),
    DESCRIBED(part),
    BY_HAND(bodies),
    BY_HAND(region),
    BY_HAND(due),
    BY_HAND(maker),
    REBUILT(serial),
    REBUILT(in_event),
    REBUILT(in_part),
    {0},
};
#undef RECORD

#define RECORD Meeting
static const StateField MEETING_TABLE[] = {
    FLAG(is_reported),
    FLAG(has_hit),
    FLOATS(hit.normal, MOST_UNIT),
    FLOATS(hit.point, MOST_LENGTH),
    FLOATS(hit.depth, MOST_LENGTH),
    SIZES(hit.time, 1),
    FLOATS(hit.speed, FLT_MAX),
    FLOATS(hit.impulse, FLT_MAX),
    WHOLE(hit.facet, 0x1p30F),
    BY_HAND(hit.parts),
    BY_HAND(hit.roots),
    BY_HAND(key),
    REBUILT(hook),
    REBUILT(touches),
    REBUILT(presolved),
    REBUILT(is_dirty),
    {0},
};
#undef RECORD

const StateField *record_fields(RecordKind kind) {
  static const StateField *const TABLES[RECORD_KINDS] = {
      [RECORD_STATE] = STATE_TABLE,           [RECORD_PART] = PART_TABLE,
      [RECORD_SHAPE] = SHAPE_TABLE,           [RECORD_BODY] = BODY_TABLE,
      [RECORD_BODY_STATE] = BODY_STATE_TABLE, [RECORD_STANDING] = STANDING_TABLE,
      [RECORD_FOOTING] = FOOTING_TABLE,       [RECORD_CONTACT] = CONTACT_TABLE,
      [RECORD_PAIRED_BOX] = PAIRED_BOX_TABLE, [RECORD_MESH_PAIR] = MESH_PAIR_TABLE,
      [RECORD_CANDIDATE] = CANDIDATE_TABLE,   [RECORD_JOINT] = JOINT_TABLE,
      [RECORD_REGION] = REGION_TABLE,         [RECORD_HOOK] = HOOK_TABLE,
      [RECORD_MEETING] = MEETING_TABLE,
  };
  return TABLES[kind];
}

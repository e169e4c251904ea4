# Paths are from src/.
common_binding_sources = [
  'binding/args.c',
  'binding/color.c',
  'binding/column.c',
  'binding/keys.c',
  'binding/module.c',
  'binding/quat.c',
  'binding/vec.c',
]
world_binding_sources = [
  'binding/world/forces.c',
  'binding/world/handle.c',
  'binding/world/handle_changes.c',
  'binding/world/handle_pages.c',
  'binding/world/hits.c',
  'binding/world/hook_state.c',
  'binding/world/hooks.c',
  'binding/world/ids.c',
  'binding/world/joint.c',
  'binding/world/listing.c',
  'binding/world/open.c',
  'binding/world/owner.c',
  'binding/world/part_calls.c',
  'binding/world/part_fields.c',
  'binding/world/part_make.c',
  'binding/world/debug_draw.c',
  'binding/world/property.c',
  'binding/world/queries.c',
  'binding/world/saving.c',
  'binding/world/saving_frames.c',
  'binding/world/saving_memory.c',
  'binding/world/saving_removed.c',
  'binding/world/shapes.c',
  'binding/world/snapshots.c',
  'binding/world/stepping.c',
  'binding/world/traits.c',
  'binding/world/values.c',
  'binding/world/world.c',
]
binding_sources_2d = [
  'binding/2d/geometry.c',
  'binding/2d/shapes.c',
]
binding_sources_3d = [
  'binding/3d/shapes.c',
]

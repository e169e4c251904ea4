# Paths are from src/.
common_bind_sources = [
  'bind/args.c',
  'bind/color.c',
  'bind/column.c',
  'bind/keys.c',
  'bind/module.c',
  'bind/quat.c',
  'bind/vec.c',
]
world_bind_sources = [
  'bind/world/forms.c',
  'bind/world/handle.c',
  'bind/world/handle_pages.c',
  'bind/world/hits.c',
  'bind/world/hook_state.c',
  'bind/world/hooks.c',
  'bind/world/ids.c',
  'bind/world/joint_fields.c',
  'bind/world/listing.c',
  'bind/world/part_calls.c',
  'bind/world/part_fields.c',
  'bind/world/part_make.c',
  'bind/world/pen.c',
  'bind/world/property.c',
  'bind/world/queries.c',
  'bind/world/readings.c',
  'bind/world/recall.c',
  'bind/world/saved_data.c',
  'bind/world/saving.c',
  'bind/world/snapshots.c',
  'bind/world/stepping.c',
  'bind/world/traits.c',
  'bind/world/values.c',
  'bind/world/world_fields.c',
]
bind_sources_2d = [
  'bind/d2/draw.c',
  'bind/d2/forms.c',
  'bind/d2/geometry.c',
  'bind/d2/show.c',
]
bind_sources_3d = [
  'bind/d3/draw.c',
  'bind/d3/forms.c',
  'bind/d3/joints.c',
  'bind/d3/mesh.c',
  'bind/d3/show.c',
]

# Paths are from src/.
api_sources = [
  'engine/api/body.c',
  'engine/api/compose.c',
  'engine/api/decode.c',
  'engine/api/draw.c',
  'engine/api/encode.c',
  'engine/api/entry.c',
  'engine/api/field.c',
  'engine/api/field_table.c',
  'engine/api/hook.c',
  'engine/api/joint.c',
  'engine/api/load.c',
  'engine/api/motion.c',
  'engine/api/part.c',
  'engine/api/query.c',
  'engine/api/shape_def.c',
  'engine/api/snapshot.c',
  'engine/api/step.c',
  'engine/api/value.c',
  'engine/api/world.c',
]
api_sources_2d = [
  'engine/api/2d/draw.c',
  'engine/api/2d/polygon.c',
  'engine/api/2d/shape_def.c',
]
api_sources_3d = [
  'engine/api/3d/draw.c',
  'engine/api/3d/shape_def.c',
]

engine_files += {
  'dynamics': ['parallel.c', 'world.c'],
  'dynamics/bodies': [
    'body.c', 'compose.c', 'force.c', 'mass.c', 'mass_sums.c', 'measure.c', 'mover_body.c', 'names.c', 'part.c',
    'pose.c', 'shape.c',
  ],
  'dynamics/bodies/3d': ['inertia.c'],
  'dynamics/broad_phase': ['broad.c', 'crowd.c', 'filter.c', 'pileup.c'],
  'dynamics/contacts': [
    'collide.c', 'contact.c', 'emerge.c', 'material.c', 'mesh_manifold.c', 'mesh_pair.c', 'narrow.c', 'surface.c',
    'watch.c',
  ],
  'dynamics/events': ['hit.c', 'hook.c', 'meeting.c'],
  'dynamics/islands': ['grouping.c', 'island.c'],
  'dynamics/joints': ['joint.c', 'joint_build.c', 'joint_rows.c'],
  'dynamics/joints/2d': ['rig.c'],
  'dynamics/joints/3d': ['rig.c'],
  'dynamics/queries': ['query.c', 'sweep.c'],
}

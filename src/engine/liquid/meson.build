engine_files += {
  'liquid': ['buoyancy.c', 'drops.c', 'field.c', 'grid.c', 'proxies.c', 'region.c', 'seepage.c',
    'substeps.c', 'supports.c', 'wall_contacts.c', 'wall_search.c'],
}

kernel_files += {
  'liquid/kernels': ['neighbours.c', 'pressure.c', 'shear.c'],
}

solid_kernels = []
foreach name, flags : instruction_sets
  if name != 'single'
    solid_kernels += static_library(
      'solid_kernels_' + name,
      'kernels/picture.c',
      c_args: flags + ['-DKERNELS=solid_kernels_' + name],
      kwargs: shared_settings,
    )
  endif
endforeach

# The rasteriser knows neither SDL nor Lua, so C tests link it alone.
solids_library = static_library(
  'solids',
  files('camera.c', 'render.c', 'shadows.c', 'bins.c', 'mip_textures.c', 'scene.c'),
  link_with: solid_kernels,
  kwargs: shared_settings,
)
app_dependencies += declare_dependency(link_with: solids_library)
app_sources += files('material.c', 'module.c', 'world_view.c')

# The rasteriser knows neither SDL nor Lua, so C tests link it alone.
solids_library = static_library(
  'solids',
  files('lens.c', 'raster.c', 'render.c', 'shade.c', 'shadows.c', 'sheet.c', 'stage.c'),
  kwargs: shared_settings,
)
app_dependencies += declare_dependency(link_with: solids_library)

app_sources += files(
  'bodies.c', 'canvas.c', 'draw_methods.c', 'draw_text_and_images.c', 'overlays.c', 'paint.c', 'raster.c',
  'shape_sprite.c', 'style.c', 'trace.c', 'triangulate.c', 'view_scratch.c', 'world_view.c', 'fonts/text.c',
  'images/atlas.c', 'images/gif.c', 'images/image.c', 'images/quantize.c', 'images/texture.c',
  'images/texture_cache.c', 'images/tga.c',
)
subdir('fonts')
subdir('3d')

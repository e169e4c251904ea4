app_sources += files(
  'bodies.c', 'canvas.c', 'overlays.c', 'paint.c', 'pen.c', 'pen_pictures.c', 'raster.c', 'stamp.c', 'style.c',
  'trace.c', 'triangulate.c', 'view_scratch.c', 'world_view.c', 'fonts/text.c', 'images/album.c', 'images/atlas.c',
  'images/gif.c', 'images/image.c', 'images/quantize.c', 'images/texture.c', 'images/tga.c',
)
subdir('fonts')
subdir('3d')

# The runner writes its files through this, with or without the module.
atomic_library = static_library(
  'atomic',
  ['atomic.c', is_windows ? 'atomic_windows.c' : 'atomic_posix.c'],
  include_directories: topple_includes,
  # Windows has an io.h of its own, which ours would hide.
  implicit_include_directories: false,
  gnu_symbol_visibility: 'hidden',
  pic: not is_web,
)

io_sources = files('bytes.c', 'file.c', 'json.c', 'lua_data.c', 'module.c', 'numbers.c', 'text.c', 'unpack.c', 'xml.c')
io_sources += files(is_windows ? 'text_windows.c' : 'text_posix.c')
io_dependencies = []
foreach name : ['expat', 'jansson', 'libzstd', 'zlib'] + (is_windows ? [] : ['iconv'])
  io_dependencies += dependency(name, required: get_option('files'), include_type: 'system')
endforeach

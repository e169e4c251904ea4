io_sources = files('atomic.c', 'bytes.c', 'file.c', 'json.c', 'lua_data.c', 'module.c', 'text.c', 'unpack.c', 'xml.c')
io_dependencies = []
foreach name : ['expat', 'jansson', 'libzstd', 'zlib']
  io_dependencies += dependency(name, required: get_option('files'), include_type: 'system')
endforeach

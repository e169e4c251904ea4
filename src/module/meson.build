text = fs.read('open.lua').replace('\\', '\\\\').replace('"', '\\"').replace('\r', '').replace('\n', '\\n"\n"')
module_sources = [files('open.c'), configure_file(input: 'open_lua.h.in', output: 'open_lua.h', configuration: {'TEXT': text})]

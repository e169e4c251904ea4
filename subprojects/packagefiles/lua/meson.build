# Lua ships only a Makefile. This builds its library, for the runner to link.
project('lua', 'c', version: '5.4.8', license: 'MIT', default_options: ['warning_level=0', 'werror=false'])

cc = meson.get_compiler('c')

# As a distribution builds it, so that a script behaves alike in the runner and in the system's Lua.
arguments = ['-DLUA_COMPAT_5_3']
libraries = [cc.find_library('m', required: false)]
is_windows = host_machine.system() == 'windows'
if not is_windows
  arguments += ['-DLUA_USE_POSIX', '-DLUA_USE_DLOPEN']
  libraries += cc.find_library('dl', required: false)
endif

sources = []
foreach name : [
  'api', 'auxlib', 'baselib', 'code', 'corolib', 'ctype', 'dblib', 'debug', 'do', 'dump', 'func', 'gc', 'init',
  'iolib', 'lex', 'mathlib', 'mem', 'oadlib', 'object', 'opcodes', 'oslib', 'parser', 'state', 'string', 'strlib',
  'table', 'tablib', 'tm', 'undump', 'utf8lib', 'vm', 'zio',
]
  sources += 'src/l@0@.c'.format(name)
endforeach

# On Windows a program and the modules that it loads can share Lua only as a DLL.
if is_windows
  arguments += '-DLUA_BUILD_AS_DLL'
  link = {'link_with': shared_library('lua54', sources, c_args: arguments, name_prefix: '', install: true)}
else
  link = {'link_whole': static_library('lua', sources, c_args: arguments, dependencies: libraries, build_by_default: false)}
endif
lua_dep = declare_dependency(include_directories: 'src', dependencies: libraries, kwargs: link)

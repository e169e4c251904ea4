# shellcheck shell=bash
# Sourced after cross.sh: the libraries of the web engine, compiled by Emscripten, and a Meson cross file for it.

# Debian's Emscripten keeps its modules there, where only Debian's own Node looks.
export NODE_PATH=/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}
if command -v ccache >/dev/null; then export EM_COMPILER_WRAPPER=ccache; fi

# A longjmp is a WebAssembly exception. By default each call under a setjmp would go through JavaScript.
readonly WEB_FLAGS=(-msimd128 -mnontrapping-fptoint -msign-ext -sSUPPORT_LONGJMP=wasm)
readonly WEB_FONTS=(DejaVuSans.ttf DejaVuSans-Bold.ttf DejaVuSansMono.ttf)
readonly web_libraries=${cross_cache:?}/wasm32 sources=$cross_cache/source

build_web_lua() {
  local lua=$sources/lua5.4/src source library=()
  for source in "$lua"/*.c; do [[ $source == */lua.c || $source == */luac.c ]] || library+=("$source"); done
  cp -p "$lua"/{lua,luaconf,lauxlib,lualib}.h "$web_libraries/include"
  # WebAssembly has no computed goto.
  build_library lua5.4 5.4 -DLUA_COMPAT_5_3 -DLUA_USE_JUMPTABLE=0 "${library[@]}"
}

# With every glyph, but no hinting or shaping, which nothing uses: that saves a tenth of a page.
shrink_web_fonts() {
  local name
  for name in "${WEB_FONTS[@]}"; do
    [[ -f $web_libraries/$name ]] || quietly pyftsubset "/usr/share/fonts/truetype/dejavu/$name" '--unicodes=*' \
      --no-hinting --legacy-kern --notdef-outline --drop-tables+=GSUB,GPOS,GDEF,MATH "--output-file=$web_libraries/$name"
  done
}

# Builds the libraries that are not built yet, and writes $web_libraries/emscripten.ini.
prepare_web_libraries() {
  # shellcheck disable=SC2034 # for build_library
  local libraries=$web_libraries compile=(emcc "${WEB_FLAGS[@]}") archive=emar
  fetch_sources lua5.4
  mkdir -p "$web_libraries"/{include,pkgconfig}
  build_web_lua
  build_formats
  shrink_web_fonts
  link_cglm "$web_libraries"
  ln -sfn /usr/include/stb "$web_libraries/include/stb"
  local flags fonts
  flags=$(printf "'%s', " "${WEB_FLAGS[@]}")
  fonts=$(printf "'%s', " "${WEB_FONTS[@]/#/$web_libraries/}")
  [[ -f $web_libraries/emscripten.ini ]] || cat >"$web_libraries/emscripten.ini" <<END
[binaries]
c = 'emcc'
ar = 'emar'
pkgconfig = 'pkg-config'

[built-in options]
c_args = [${flags%, }]
c_link_args = [${flags%, }]

[project options]
fonts = [${fonts%, }]

[properties]
pkg_config_libdir = '$web_libraries/pkgconfig'
library_sources = '$sources'

[host_machine]
system = 'emscripten'
cpu_family = 'wasm32'
cpu = 'wasm32'
endian = 'little'
END
}

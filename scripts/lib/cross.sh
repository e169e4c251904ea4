# shellcheck shell=bash
# Sourced after common.sh: libraries and a Meson cross file for another platform, kept under .cache/.

cross_cache=${root:?}/.cache/cross

# Unpacks the upstream source of each of Debian's source packages in $cross_cache/source/NAME, from the mirrors that
# apt already uses. Nothing of the system's is changed.
fetch_sources() (
  local state=$cross_cache/apt name missing=()
  for name; do [[ -d $cross_cache/source/$name ]] || missing+=("$name"); done
  ((${#missing[@]})) || return 0
  say "fetching Debian's source packages: ${missing[*]}"
  rm -rf "$state" && mkdir -p "$state/lists/partial" "$cross_cache/source" && cd "$state" || exit 1
  # The release has the same upstream source as its security updates, which not every mirror keeps the sources of.
  # shellcheck disable=SC2016 # these are apt's own variables
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
    grep -ve '-security ' | sort -u >sources.list
  local apt=(apt-get -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state")
  "${apt[@]}" update >update.txt 2>&1 || true # a mirror of other packages may have no sources
  quietly "${apt[@]}" source --download-only "${missing[@]}"
  for name in "${missing[@]}"; do
    mkdir "$name" && quietly tar -xf "$name"_*.orig.tar.*[z2] -C "$name"
    local top=("$name"/*) # most have one folder that holds the rest
    if ((${#top[@]} == 1)); then mv "${top[0]}" "$cross_cache/source/$name"; else mv "$name" "$cross_cache/source/"; fi
  done
  rm -rf "$state"
)

# Describes a library to pkg-config. $1: the platform's folder. $2: the library. $3: its version. $4: how to link it.
describe_library() {
  printf 'Name: %s\nDescription:\nVersion: %s\nCflags: %s\nLibs: %s\n' "$2" "$3" "-I\${pcfiledir}/../include" "${4:-}" \
    >"$1/pkgconfig/$2.pc"
}

# cglm is only headers, so the system's serve every platform. $1: the platform's folder.
link_cglm() {
  ln -sfn "$(pkg-config --variable=includedir cglm)/cglm" "$1/include/cglm"
  describe_library "$1" cglm "$(pkg-config --modversion cglm)"
}

# Builds a static library in the folder `libraries`, with the commands `compile` and `archive`.
# $1: its name. $2: its version. The rest are its sources and flags.
build_library() (
  [[ ! -f ${libraries:?}/pkgconfig/$1.pc ]] || return 0
  mkdir -p "$libraries/objects/$1" && cd "$libraries/objects/$1" || exit 1
  quietly "${compile[@]:?}" -c -O2 "-I$libraries/include" "-ffile-prefix-map=$cross_cache/source/=" "${@:3}"
  quietly "${archive:?}" rcs "$libraries/lib$1.a" ./*.o
  describe_library "$libraries" "$1" "$2" "\${pcfiledir}/../lib$1.a"
)

# Builds what topple_io needs, as build_library does.
build_formats() {
  fetch_sources expat jansson zlib libzstd
  local from=$cross_cache/source include=$libraries/include
  local expat=$from/expat/expat/lib jansson=$from/jansson zlib=$from/zlib zstd=$from/libzstd/lib
  mkdir -p "$include" "$libraries/pkgconfig"
  cp -p "$expat"/expat{,_external}.h "$jansson"/{src/jansson,android/jansson_config}.h "$zlib"/{zlib,zconf}.h \
    "$zstd"/zstd{,_errors}.h "$include"
  printf '#define %s\n' 'BYTEORDER 1234' XML_DTD XML_NS XML_DEV_URANDOM 'XML_GE 1' 'XML_CONTEXT_BYTES 1024' \
    >"$include/expat_config.h"
  build_library expat 2 "$expat"/xml{parse,role,tok}.c
  printf '#define HAVE_%s_H 1\n' STDINT UNISTD >"$include/jansson_private_config.h"
  sed -i 's/JSON_HAVE_LOCALECONV 0/JSON_HAVE_LOCALECONV 1/' "$include/jansson_config.h" # for a decimal comma
  build_library jansson 2 -DHAVE_CONFIG_H "$jansson"/src/*.c
  build_library zlib 1 "$zlib"/{adler32,crc32,inffast,inflate,inftrees,zutil}.c
  build_library libzstd 1 -DZSTD_NO_INTRINSICS -DZSTD_DISABLE_ASM "$zstd"/{common,decompress}/*.c
}

# Builds Lua in a folder, and describes it and cglm to pkg-config.
# $1: the folder. $2: linux or windows. $3: the toolchain's prefix.
build_lua() (
  [[ ! -f $1/pkgconfig/lua5.4.pc ]] || return 0
  fetch_sources lua5.4
  mkdir -p "$1/include" "$1/pkgconfig" && cd "$1" || exit 1
  local lua=$cross_cache/source/lua5.4/src library=() source libs=
  for source in "$lua"/*.c; do
    [[ $source == */lua.c || $source == */luac.c ]] || library+=("$source")
  done
  if [[ $2 == windows ]]; then
    quietly "$3-gcc" -O1 -DLUA_BUILD_AS_DLL -shared "${library[@]}" -o lua54.dll -Wl,--out-implib,liblua54.dll.a
    quietly "$3-gcc" -O1 "$lua/lua.c" lua54.dll -o lua.exe
    libs="-L\${pcfiledir}/.. -llua54"
  else
    quietly "$3-gcc" -O1 -DLUA_USE_LINUX "$lua/lua.c" "${library[@]}" -o lua -lm -ldl -Wl,-E
  fi
  cp "$lua"/{lua,luaconf,lauxlib,lualib}.h include/
  link_cglm "$1" && describe_library "$1" lua5.4 5.4 "$libs"
)

# Builds LuaJIT for Windows, as the lua51.dll that LÖVE has, and describes it to pkg-config.
# $1: the toolchain's prefix.
build_luajit() (
  local folder=$cross_cache/$1 sources=$cross_cache/source/luajit/src
  [[ ! -f $folder/pkgconfig/luajit.pc ]] || return 0
  fetch_sources luajit
  quietly make -C "$sources" HOST_CC=gcc "CROSS=$1-" TARGET_SYS=Windows CCOPT=-O1
  mkdir -p "$folder/luajit" "$folder/pkgconfig"
  cp "$sources"/{lua,luaconf,lauxlib,lualib}.h "$sources"/{lua51.dll,luajit.exe} "$folder/luajit/"
  # shellcheck disable=SC2016 # this is pkg-config's own variable
  printf 'Name: luajit\nDescription:\nVersion: 2.1\nCflags: -I%s\nLibs: %s/lua51.dll\n' '${pcfiledir}/../luajit' \
    '${pcfiledir}/../luajit' >"$folder/pkgconfig/luajit.pc"
)

# Prints the path of a cross file, in the folder that holds that platform's Lua.
# $1: linux or windows. $2: the toolchain's prefix. $3: gcc or clang.
cross_file() {
  local folder=$cross_cache/$2 cpu=${2%%-*} compiler="'$2-gcc'"
  [[ $3 == gcc ]] || compiler="'clang', '--target=$2'"
  if command -v ccache >/dev/null; then compiler="'ccache', $compiler"; fi
  build_lua "$folder" "$1" "$2" || return 1
  cat >"$folder/$3.ini" <<END
[binaries]
c = [$compiler]
ar = '$2-ar'
strip = '$2-strip'
pkgconfig = 'pkg-config'

[properties]
pkg_config_libdir = '$folder/pkgconfig'

[host_machine]
system = '$1'
cpu_family = '$cpu'
cpu = '$cpu'
endian = 'little'
END
  echo "$folder/$3.ini"
}

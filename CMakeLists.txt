cmake_minimum_required(VERSION 3.22)
project(querent VERSION 0.1.0 LANGUAGES C)

option(QUERENT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(QUERENT_SANITIZE_THREADS "Build with ThreadSanitizer (needs a GNU-style linker)" OFF)
option(QUERENT_FUZZ "Build the fuzzers too (needs clang)" OFF)
option(QUERENT_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

# Homebrew keeps libedit out of its main prefix, since macOS has an older one.
if(APPLE)
  list(APPEND CMAKE_PREFIX_PATH /opt/homebrew/opt/libedit /usr/local/opt/libedit)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET glib-2.0>=2.72 jansson yaml-0.1 sqlite3>=3.37
                  libsodium)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl>=7.85)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)
pkg_check_modules(LIBEDIT REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo>=1.16 cairo-svg pangocairo>=1.44 zlib)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    $<$<BOOL:${QUERENT_WERROR}>:-Werror>)
add_compile_definitions(QUERENT_VERSION="${PROJECT_VERSION}")
include_directories(src)
if(QUERENT_SANITIZE)
  add_compile_definitions(QUERENT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  set(sanitizer_support ${PROJECT_SOURCE_DIR}/tests/c/leak_sanitizer.c)
endif()
if(QUERENT_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
  # The calls that this file wraps, to show ThreadSanitizer what GLib does.
  set(sanitizer_support ${PROJECT_SOURCE_DIR}/tests/c/thread_sanitizer.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sanitizer_support})
  file(READ ${sanitizer_support} shim_text)
  string(REGEX MATCHALL "\n[A-Z_]+\\([^(\n]*, g_[a-z_]+," wrappers "${shim_text}")
  list(TRANSFORM wrappers REPLACE ".*, (g_[a-z_]+),$" "LINKER:--wrap=\\1")
  add_link_options(${wrappers})
endif()
if(QUERENT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS src/*.sql src/*.txt src/*.json)
add_custom_command(
  OUTPUT embedded_files.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src "-DFILES=${embedded_files}"
          -DOUTPUT=embedded_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_files} cmake/embed.cmake
  VERBATIM)

# Each folder of src/ is part of the program. A folder inside one is a module, loaded on demand.
file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/cli/main\\.c$")
add_library(core OBJECT ${core_sources} ${sanitizer_support} embedded_files.c)
target_link_libraries(core PUBLIC PkgConfig::CORE Threads::Threads ${CMAKE_DL_LIBS} m)

function(add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE core)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON
                                           RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

function(add_module name folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(${name} MODULE ${sources})
  target_link_libraries(${name} PRIVATE PkgConfig::CORE ${library} m)
  target_link_options(${name} PRIVATE $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .so
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  add_dependencies(querent ${name})
endfunction()

add_program(querent src/cli/main.c)
add_module(editline src/cli/editline PkgConfig::LIBEDIT)
add_module(curl src/base/curl PkgConfig::CURL)
add_module(microhttpd src/http/microhttpd PkgConfig::MICROHTTPD)
add_module(cairo src/insight/cairo PkgConfig::CAIRO)

# Each engine's driver finds its own libraries.
file(GLOB drivers CONFIGURE_DEPENDS src/db/*/module.cmake)
foreach(driver IN LISTS drivers)
  include(${driver})
endforeach()

add_subdirectory(tests)
add_subdirectory(bench)

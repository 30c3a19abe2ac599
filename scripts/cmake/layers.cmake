# libstarling is one shared library, assembled from the folders of host/ and sim/.

add_library(starling_warnings INTERFACE)
target_compile_options(starling_warnings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)

add_library(starling SHARED)
add_library(Starling::starling ALIAS starling)
target_compile_features(starling PUBLIC cxx_std_20)
target_include_directories(starling PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

# starling_add_layer(NAME SOURCES... [LINK libraries...])
# Private headers are included by their path from the root, as "host/formats/table.hpp".
function(starling_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  add_library(starling_${name} OBJECT ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(starling_${name} PRIVATE
    ${PROJECT_SOURCE_DIR} $<TARGET_PROPERTY:starling,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(starling_${name} PRIVATE -fno-semantic-interposition)
  target_link_libraries(starling_${name} PRIVATE starling_warnings fmt::fmt ${arg_LINK})
  target_link_libraries(starling PRIVATE $<BUILD_INTERFACE:starling_${name}>)
endfunction()

# Adds each folder below this one that has a CMakeLists.txt.
function(starling_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

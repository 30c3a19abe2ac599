find_package(tomlplusplus REQUIRED)

file(GLOB board_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fpga_constraints/*/board.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${board_files})
set(entries "")
foreach(board_file IN LISTS board_files)
  string(REGEX REPLACE "^.*/(.+)/board.toml$" "\\1" name ${board_file})
  file(READ ${board_file} text)
  string(APPEND entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_boards.inc CONTENT "@entries@" @ONLY)

starling_add_layer(board board.cpp LINK tomlplusplus::tomlplusplus)
target_include_directories(starling_board PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

starling_add_subfolders()

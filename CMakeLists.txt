cmake_minimum_required(VERSION 3.25)
project(Starling VERSION 0.1.0 LANGUAGES CXX)

option(STARLING_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

include(scripts/cmake/layers.cmake)
include(scripts/cmake/maps.cmake)
include(scripts/cmake/StarlingCard.cmake)
include(scripts/cmake/cards.cmake)

add_subdirectory(sim)
add_subdirectory(host)
add_executable(Starling::cli ALIAS starling_cli)

if(PROJECT_IS_TOP_LEVEL)
  include(scripts/cmake/install.cmake)
else()
  # A project that fetches Starling builds only what it uses.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()

if(STARLING_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

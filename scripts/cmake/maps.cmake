# Each rtl/*/*_map_pkg.sv is the one place where a block's registers and job format are written. From its
# `localparam int Name = value;  // text` lines and `//# heading` lines, this writes the header
# <starling/map/BLOCK.hpp> and the page registers/BLOCK.md, which a test compares with the one in docs/.
file(GLOB maps CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/*/*_map_pkg.sv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${maps})

foreach(map IN LISTS maps)
  string(REGEX REPLACE "^.*/(.+)_map_pkg.sv$" "\\1" block ${map})
  set(constants "")
  set(page "# Registers and job format: ${block}\n\nGenerated from `${block}_map_pkg.sv`: ")
  string(APPEND page "edit that, build, and copy `build/registers/${block}.md` here.\n")
  string(APPEND page "In C++, `Name` is `starling::map::${block}::kName`, in `<starling/map/${block}.hpp>`.\n")
  file(STRINGS ${map} lines REGEX "//#|localparam")
  foreach(line IN LISTS lines)
    if(line MATCHES "//# (.*)$")
      string(APPEND page "\n${CMAKE_MATCH_1}\n\n| Name | Value | |\n|---|---|---|\n")
    elseif(line MATCHES "localparam int ([A-Za-z0-9]+) = ('h[0-9A-F]+|[0-9]+); +// (.*)$")
      set(name ${CMAKE_MATCH_1})
      set(text "${CMAKE_MATCH_3}")
      string(REPLACE "'h" "0x" value ${CMAKE_MATCH_2})
      string(APPEND constants "inline constexpr std::uint32_t k${name} = ${value};  ///< ${text}\n")
      string(APPEND page "| `${name}` | ${value} | ${text} |\n")
    else()
      message(FATAL_ERROR "${map}: not of the form `localparam int Name = number;  // text`: ${line}")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/starling/map/${block}.hpp @ONLY CONTENT
"// Generated from @block@_map_pkg.sv.
#pragma once

#include <cstdint>

namespace starling::map::@block@ {

@constants@
}  // namespace starling::map::@block@
")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/registers/${block}.md CONTENT "@page@" @ONLY)
endforeach()

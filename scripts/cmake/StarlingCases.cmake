# starling_add_cases(NAME SOURCES files... [LINK libraries...])
#
# Builds cards/NAME.cases.so (target cases_NAME) from sources that hold a starling::EngineRegistration.
# `starling regress --cards BUILD/cards --card NAME` then runs those cases on the card's debug variant.
include_guard(GLOBAL)

function(starling_add_cases name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "starling_add_cases(${name}) needs SOURCES, and may have LINK")
  endif()
  add_library(cases_${name} MODULE ${arg_SOURCES})
  set_target_properties(cases_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name}.cases LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/cards)
  target_link_libraries(cases_${name} PRIVATE Starling::starling ${arg_LINK})
endfunction()

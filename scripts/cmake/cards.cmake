# The cards that Starling ships, a file for each engine.

# starling_command_needs(COMMAND[_BOARD] targets...)
# What scripts/run builds before a command, so that nobody waits for a card that they do not run. With --waves or
# --assertions it builds each card's debug variant instead.
function(starling_command_needs command)
  list(TRANSFORM ARGN REPLACE "^cards?(_.*)?$" "\\0_debug" OUTPUT_VARIABLE debug_targets)
  if(NOT TARGET for_${command})
    add_custom_target(for_${command})
    add_custom_target(for_${command}_debug)
  endif()
  add_dependencies(for_${command} ${ARGN})
  add_dependencies(for_${command}_debug ${debug_targets})
endfunction()

# What a command needs on any board: helper programs and modules.
function(starling_command_needs_helpers command)
  if(NOT TARGET helpers_for_${command})
    add_custom_target(helpers_for_${command})
  endif()
  add_dependencies(helpers_for_${command} ${ARGN})
endfunction()

# For a command that runs an engine: on a built-in board, only the card that its board.toml calls for.
function(starling_command_needs_engine command engine)
  starling_command_needs(${command} cards_${engine})
  file(GLOB board_files ${PROJECT_SOURCE_DIR}/fpga_constraints/*/board.toml)
  foreach(board_file IN LISTS board_files)
    string(REGEX REPLACE "^.*/(.+)/board.toml$" "\\1" board ${board_file})
    file(READ ${board_file} text)
    set(card ${engine})
    if(text MATCHES "\n${engine} = \"([A-Za-z0-9_]+)\"")
      set(card ${CMAKE_MATCH_1})
    endif()
    string(REGEX MATCH "\nbits = ([0-9]+)" found "${text}")
    if(TARGET card_${card}_${CMAKE_MATCH_1})
      starling_command_needs(${command}_${board} card_${card}_${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()

file(GLOB card_lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/cards/*.cmake)
foreach(card_list IN LISTS card_lists)
  include(${card_list})
endforeach()
starling_command_needs(serve cards)

# Written by `starling vivado` from board.toml: edit that.
set_property PACKAGE_PIN F6 [get_ports refclk_clk_p]
set_property PACKAGE_PIN E6 [get_ports refclk_clk_n]
create_clock -name refclk -period 10.000 [get_ports refclk_clk_p]

set_property PACKAGE_PIN J1 [get_ports perst_n]
set_property IOSTANDARD LVCMOS33 [get_ports perst_n]
set_property PULLUP true [get_ports perst_n]
set_false_path -from [get_ports perst_n]

set_property PACKAGE_PIN G1 [get_ports clkreq_n]
set_property IOSTANDARD LVCMOS33 [get_ports clkreq_n]

reset_property LOC [get_cells -hierarchical -filter {REF_NAME =~ GT?E2_CHANNEL}]
set_property LOC GTPE2_CHANNEL_X0Y6 [get_cells -hierarchical -filter {REF_NAME =~ GT?E2_CHANNEL && NAME =~ *pipe_lane?0?.*}]
set_property LOC GTPE2_CHANNEL_X0Y4 [get_cells -hierarchical -filter {REF_NAME =~ GT?E2_CHANNEL && NAME =~ *pipe_lane?1?.*}]
set_property LOC GTPE2_CHANNEL_X0Y5 [get_cells -hierarchical -filter {REF_NAME =~ GT?E2_CHANNEL && NAME =~ *pipe_lane?2?.*}]
set_property LOC GTPE2_CHANNEL_X0Y7 [get_cells -hierarchical -filter {REF_NAME =~ GT?E2_CHANNEL && NAME =~ *pipe_lane?3?.*}]

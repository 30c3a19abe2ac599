# Written by `starling vivado` from board.toml: edit that.
set_property PACKAGE_PIN AB8 [get_ports refclk_clk_p]
set_property PACKAGE_PIN AB7 [get_ports refclk_clk_n]
create_clock -name refclk -period 10.000 [get_ports refclk_clk_p]

set_property PACKAGE_PIN AV35 [get_ports perst_n]
set_property IOSTANDARD LVCMOS18 [get_ports perst_n]
set_property PULLUP true [get_ports perst_n]
set_false_path -from [get_ports perst_n]

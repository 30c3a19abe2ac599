# Written by `starling vivado` from board.toml: edit that.
set_property PACKAGE_PIN F11 [get_ports refclk_clk_p]
set_property PACKAGE_PIN E11 [get_ports refclk_clk_n]
create_clock -name refclk -period 10.000 [get_ports refclk_clk_p]

set_property PACKAGE_PIN M20 [get_ports perst_n]
set_property IOSTANDARD LVCMOS33 [get_ports perst_n]
set_property PULLUP true [get_ports perst_n]
set_false_path -from [get_ports perst_n]

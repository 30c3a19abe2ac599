# Written by `starling vivado` from board.toml: edit that.
set_property PACKAGE_PIN AD12 [get_ports sysclk_clk_p]
set_property IOSTANDARD LVDS [get_ports sysclk_clk_p]
set_property PACKAGE_PIN AD11 [get_ports sysclk_clk_n]
set_property IOSTANDARD LVDS [get_ports sysclk_clk_n]
create_clock -name sysclk -period 5.000 [get_ports sysclk_clk_p]

# The card and the memory meet only in SmartConnect's FIFOs and the reset synchronisers.
set_max_delay -datapath_only -from [get_clocks -include_generated_clocks refclk] -to [get_clocks -include_generated_clocks sysclk] 4.000
set_max_delay -datapath_only -from [get_clocks -include_generated_clocks sysclk] -to [get_clocks -include_generated_clocks refclk] 4.000

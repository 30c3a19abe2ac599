# Written by `starling vivado` from board.toml: edit that.
set_property PACKAGE_PIN J19 [get_ports sysclk_clk_p]
set_property IOSTANDARD DIFF_SSTL15 [get_ports sysclk_clk_p]
set_property PACKAGE_PIN H19 [get_ports sysclk_clk_n]
set_property IOSTANDARD DIFF_SSTL15 [get_ports sysclk_clk_n]
create_clock -name sysclk -period 5.000 [get_ports sysclk_clk_p]

# The card and the memory meet only in SmartConnect's FIFOs and the reset synchronisers.
set_max_delay -datapath_only -from [get_clocks -include_generated_clocks refclk] -to [get_clocks -include_generated_clocks sysclk] 8.000
set_max_delay -datapath_only -from [get_clocks -include_generated_clocks sysclk] -to [get_clocks -include_generated_clocks refclk] 8.000

# Written by `starling vivado` from board.toml: edit that.
set_property PACKAGE_PIN R2 [get_ports clk_i]
set_property IOSTANDARD SSTL135 [get_ports clk_i]
create_clock -name sysclk -period 10.000 [get_ports clk_i]

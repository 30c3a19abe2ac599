# The block design around starling_board: XDMA in stream mode, and for a card with masters, SmartConnect and MIG.

proc add_core {core name {settings {}}} {
  create_bd_cell -type ip -vlnv xilinx.com:ip:$core $name
  dict for {key value} $settings {
    set_property CONFIG.$key $value [get_bd_cells $name]
  }
}
proc join_buses {from to} {
  connect_bd_intf_net [get_bd_intf_pins $from] [get_bd_intf_pins $to]
}
proc join_pins {from args} {
  foreach to $args {
    connect_bd_net [get_bd_pins $from] [get_bd_pins $to]
  }
}
proc export_bus {pin name} {
  make_bd_intf_pins_external -name $name [get_bd_intf_pins $pin]
}
# Holds `outputs` low, on `clock`, from the card's reset.
proc add_memory_reset {name clock outputs} {
  add_core proc_sys_reset $name {C_EXT_RST_WIDTH 1}
  join_pins $clock $name/slowest_sync_clk
  join_pins card/memory_reset $name/ext_reset_in
  join_pins $name/peripheral_aresetn {*}$outputs
}

create_bd_design platform
create_bd_cell -type module -reference starling_board card
add_core xdma xdma [list \
  pl_link_cap_max_link_width X$lanes \
  pl_link_cap_max_link_speed [lindex {- 2.5 5.0 8.0} $generation]_GT/s \
  axi_data_width ${stream_bits}_bit \
  axisten_freq $clock_mhz \
  xdma_axi_intf_mm AXI_Stream \
  axilite_master_en true \
  axilite_master_scale Kilobytes \
  axilite_master_size 8 \
  cfg_mgmt_if false]
add_core util_ds_buf refclk_buffer {C_BUF_TYPE IBUFDSGTE}

export_bus refclk_buffer/CLK_IN_D refclk
export_bus xdma/pcie_mgt pcie
create_bd_port -dir I -type rst perst_n
connect_bd_net [get_bd_ports perst_n] [get_bd_pins xdma/sys_rst_n]
if {$clkreq} {
  add_core xlconstant low {CONST_VAL 0}
  create_bd_port -dir O clkreq_n
  connect_bd_net [get_bd_ports clkreq_n] [get_bd_pins low/dout]
}

join_pins refclk_buffer/IBUF_OUT xdma/sys_clk
join_pins xdma/axi_aclk card/aclk
join_pins xdma/axi_aresetn card/aresetn
join_pins card/irq xdma/usr_irq_req
join_buses xdma/M_AXIS_H2C_0 card/s_axis_h2c
join_buses card/m_axis_c2h xdma/S_AXIS_C2H_0
join_buses xdma/M_AXI_LITE card/s_axil
assign_bd_address -offset 0 -range 8K -target_address_space [get_bd_addr_spaces xdma/M_AXI_LITE] \
  [get_bd_addr_segs card/s_axil/*]

if {$banks > 0} {
  set_property CONFIG.POLARITY ACTIVE_HIGH [get_bd_pins card/memory_reset]
  add_core smartconnect fabric [list NUM_SI $masters NUM_MI $banks NUM_CLKS [expr {$banks + 1}]]
  join_pins xdma/axi_aclk fabric/aclk
  add_memory_reset fabric_reset xdma/axi_aclk fabric/aresetn
  for {set master 0} {$master < $masters} {incr master} {
    join_buses card/m${master}_axi fabric/S0${master}_AXI
  }
  for {set bank 0} {$bank < $banks} {incr bank} {
    add_core mig_7series mig$bank
    set core [get_ips [get_property CONFIG.Component_Name [get_bd_cells mig$bank]]]
    file copy -force [file join $here mig$bank.prj] [file join [get_property IP_DIR $core] mig.prj]
    set_property CONFIG.XML_INPUT_FILE mig.prj [get_bd_cells mig$bank]

    # mig.prj places the memory's pins, and the clock of any bank but the first.
    export_bus mig$bank/SYS_CLK [expr {$bank == 0 ? "sysclk" : "sysclk$bank"}]
    export_bus mig$bank/DDR3 ddr$bank
    set polarity [get_property CONFIG.POLARITY [get_bd_pins mig$bank/sys_rst]]
    add_core xlconstant running$bank [list CONST_VAL [expr {$polarity eq "ACTIVE_LOW"}]]
    join_pins running$bank/dout mig$bank/sys_rst
    join_pins mig$bank/ui_clk fabric/aclk[expr {$bank + 1}]
    add_memory_reset mig_reset$bank mig$bank/ui_clk mig$bank/aresetn
    join_buses fabric/M0${bank}_AXI mig$bank/S_AXI
    for {set master 0} {$master < $masters} {incr master} {
      assign_bd_address -offset [format 0x%llx [expr {$bank * $bank_bytes}]] -range [format 0x%llx $bank_bytes] \
        -target_address_space [get_bd_addr_spaces card/m${master}_axi] [get_bd_addr_segs mig$bank/memmap/memaddr]
    }
  }
}

validate_bd_design
save_bd_design

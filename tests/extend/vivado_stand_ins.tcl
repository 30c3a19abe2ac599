# Runs a build.tcl against stand-ins for Vivado's commands, and prints each call. It fails on a command that is not
# listed, a file that is missing, a cell that was not made, a pin or bus that the card lacks, and a constraint on a port
# that the top lacks. It knows nothing of the cores' own pins and settings. Usage: tclsh THIS build.tcl
set folder [file dirname [lindex $argv 0]]
set cells {}
set ports {}
set xdc_files {}

proc record {name arguments} { puts "$name [join $arguments]" }
proc stand_in {name body} { proc $name args "record $name \$args; $body" }
proc text_of {path} {
  set file [open $path]
  set text [read $file]
  close $file
  return $text
}
proc has_port {text port} { regexp "(input|output) \[^,;\]*\[ \]$port\\M" $text }

foreach name {create_project set_property reset_property create_bd_design connect_bd_net connect_bd_intf_net
  assign_bd_address validate_bd_design save_bd_design wait_on_run open_run report_utilization report_timing_summary
  report_cdc write_bitstream set_false_path set_max_delay} {
  stand_in $name {}
}
foreach name {get_files get_runs get_ips get_cells get_timing_paths current_fileset} {
  proc $name args { lindex $args end }
}
stand_in add_files {
  set path [lindex $args end 0]
  if {![file exists $path]} { error "no file $path" }
  if {[file extension $path] eq ".xdc"} { lappend ::xdc_files $path }
}
stand_in make_wrapper { return [file join $::folder rtl starling_board.v] }
stand_in create_bd_cell { lappend ::cells [lindex $args end] }
stand_in create_bd_port { lappend ::ports [lindex $args end] }
stand_in create_clock { lappend ::clocks [lindex $args 1] }
stand_in make_bd_intf_pins_external {
  if {[regexp {CLK} [lindex $args end]]} { lappend ::ports [lindex $args 1]_clk_p [lindex $args 1]_clk_n }
}
stand_in launch_runs { foreach path $::xdc_files { source $path } }

proc get_bd_cells {path} {
  lassign [split $path /] cell pin
  if {$cell ni $::cells} { error "no cell $cell" }
  if {$cell eq "card" && ![has_port [text_of $::folder/rtl/starling_board.v] "${pin}(_tdata|_araddr)?"]} {
    error "the card has no $pin"
  }
  return $path
}
foreach name {get_bd_pins get_bd_intf_pins get_bd_addr_spaces get_bd_addr_segs} { interp alias {} $name {} get_bd_cells }
proc get_ports {port} {
  set found [expr {$::lanes > 0 ? $port in $::ports : [has_port [text_of $::folder/[lindex $::sources end]] $port]}]
  if {!$found} { error "no port $port" }
  return $port
}
interp alias {} get_bd_ports {} get_ports
proc get_clocks args {
  if {[lindex $args end] ni $::clocks} { error "no clock [lindex $args end]" }
  lindex $args end
}
proc get_property {name object} {
  dict get [list PROGRESS 100% SLACK $::env(SLACK) IP_DIR $::folder CONFIG.Component_Name $object \
    CONFIG.POLARITY ACTIVE_LOW] $name
}

source [lindex $argv 0]

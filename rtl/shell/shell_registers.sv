// The registers of shell_map_pkg, the interrupt and the soft reset. A soft reset leaves these registers alone.
module shell_registers #(
    parameter int StreamBytes = 16,
    parameter bit EngineIrq   = 0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [10:0] index_i,
    input  logic        write_i,
    input  logic [31:0] wdata_i,
    output logic [31:0] rdata_o,  // one clock after index_i

    output logic        engine_write_o,
    input  logic [31:0] engine_rdata_i,
    input  logic        engine_irq_i,
    output logic        memory_write_o,
    input  logic [31:0] memory_rdata_i,

    input logic                                  busy_i,
    input logic                                  finished_i,
    input logic [ shell_map_pkg::StatusBits-1:0] status_i,
    input logic [shell_map_pkg::Counters*64-1:0] counters_i,

    output logic datapath_rst_o,
    output logic irq_o
);
  localparam int StatusBits = shell_map_pkg::StatusBits;
  localparam int CounterIndexBits = $clog2(shell_map_pkg::Counters * 2);
  localparam logic [2:0] Irqs = {EngineIrq, 2'b11};

  logic [31:0] address, scratch_q, jobs_q, own_q;
  logic [StatusBits-1:0] errors_q;
  logic [2:0] irq_enable_q, irq_pending_q;
  logic [3:0] reset_q;  // stretched, for engines that pipeline their reset
  logic in_engine, in_counters, in_memory;

  assign address = 32'({index_i, 2'b00});
  assign in_engine = (address & shell_map_pkg::RegEngine) != '0;
  assign in_counters = address >> (CounterIndexBits + 2) == shell_map_pkg::RegCounters >> (CounterIndexBits + 2);
  assign in_memory = address >> 6 == shell_map_pkg::RegRoutes >> 6;
  assign memory_write_o = write_i && in_memory;
  assign engine_write_o = write_i && in_engine;
  assign rdata_o = in_engine ? engine_rdata_i : own_q;

  always_ff @(posedge clk_i) begin
    case (address)
      shell_map_pkg::RegIdentity: own_q <= shell_map_pkg::Identity;
      shell_map_pkg::RegVersion: own_q <= shell_map_pkg::Version;
      shell_map_pkg::RegStreamBytes: own_q <= StreamBytes;
      shell_map_pkg::RegScratch: own_q <= scratch_q;
      shell_map_pkg::RegBusy: own_q <= 32'(busy_i);
      shell_map_pkg::RegErrors: own_q <= 32'(errors_q);
      shell_map_pkg::RegIrqEnable: own_q <= 32'(irq_enable_q);
      shell_map_pkg::RegIrqPending: own_q <= 32'(irq_pending_q);
      shell_map_pkg::RegJobs: own_q <= jobs_q;
      default:
      own_q <= in_counters ? counters_i[index_i[CounterIndexBits-1:0]*32+:32] : in_memory ? memory_rdata_i : '0;
    endcase
  end

  logic [StatusBits-1:0] errors_cleared;
  logic [2:0] irq_cleared, irq_raised;

  assign errors_cleared = write_i && address == shell_map_pkg::RegErrors ? wdata_i[StatusBits-1:0] : '0;
  assign irq_cleared = write_i && address == shell_map_pkg::RegIrqPending ? wdata_i[2:0] : '0;
  assign irq_raised[shell_map_pkg::IrqDone] = finished_i;
  assign irq_raised[shell_map_pkg::IrqError] = finished_i && status_i != '0;
  assign irq_raised[shell_map_pkg::IrqEngine] = engine_irq_i && !datapath_rst_o;
  assign datapath_rst_o = reset_q[0];

  always_ff @(posedge clk_i) begin
    reset_q <= reset_q >> 1;
    if (write_i) begin
      if (address == shell_map_pkg::RegScratch) scratch_q <= wdata_i;
      if (address == shell_map_pkg::RegIrqEnable) irq_enable_q <= wdata_i[2:0] & Irqs;
      if (address == shell_map_pkg::RegReset && wdata_i[0]) reset_q <= '1;
    end
    if (finished_i) jobs_q <= jobs_q + 1'b1;
    errors_q <= errors_q & ~errors_cleared | (finished_i ? status_i : '0);
    irq_pending_q <= (irq_pending_q & ~irq_cleared | irq_raised) & Irqs;
    irq_o <= (irq_pending_q & irq_enable_q) != '0;
    if (rst_i) begin
      reset_q       <= '1;
      scratch_q     <= '0;
      jobs_q        <= '0;
      errors_q      <= '0;
      irq_enable_q  <= '0;
      irq_pending_q <= '0;
      irq_o         <= 1'b0;
    end
  end
endmodule

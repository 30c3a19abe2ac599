// All that stands between XDMA (stream mode) and an engine: registers, job framing, counters and the interrupt.
// The engine gets one AXI4-Stream packet for each job and answers with one. It may raise `engine_error_i` on any clock
// up to the later of those packets' last beats. Every output towards XDMA is a register.
module shell #(
    parameter int StreamBytes    = 16,  // 8, 16, 32 or 64
    parameter int EngineInBytes  = 16,  // a power of two up to 64
    parameter int EngineOutBytes = 16,  // a power of two
    parameter bit EngineIrq      = 0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [StreamBytes*8-1:0] h2c_tdata_i,
    input  logic [  StreamBytes-1:0] h2c_tkeep_i,
    input  logic                     h2c_tlast_i,
    input  logic                     h2c_tvalid_i,
    output logic                     h2c_tready_o,

    output logic [StreamBytes*8-1:0] c2h_tdata_o,
    output logic [  StreamBytes-1:0] c2h_tkeep_o,
    output logic                     c2h_tlast_o,
    output logic                     c2h_tvalid_o,
    input  logic                     c2h_tready_i,

    input  logic [12:0] awaddr_i,
    input  logic        awvalid_i,
    output logic        awready_o,
    input  logic [31:0] wdata_i,
    input  logic        wvalid_i,
    output logic        wready_o,
    output logic        bvalid_o,
    input  logic        bready_i,
    input  logic [12:0] araddr_i,
    input  logic        arvalid_i,
    output logic        arready_o,
    output logic [31:0] rdata_o,
    output logic        rvalid_o,
    input  logic        rready_i,

    output logic irq_o,

    output logic                                  engine_rst_o,
    output logic [shell_map_pkg::ArgWords*32-1:0] engine_args_o,
    input  logic                                  engine_error_i,

    output logic [EngineInBytes*8-1:0] engine_tdata_o,
    output logic [  EngineInBytes-1:0] engine_tkeep_o,
    output logic                       engine_tlast_o,
    output logic                       engine_tvalid_o,
    input  logic                       engine_tready_i,

    input  logic [EngineOutBytes*8-1:0] engine_tdata_i,
    input  logic [  EngineOutBytes-1:0] engine_tkeep_i,
    input  logic                        engine_tlast_i,
    input  logic                        engine_tvalid_i,
    output logic                        engine_tready_o,

    output logic [ 9:0] engine_index_o,
    output logic        engine_write_o,
    output logic [31:0] engine_wdata_o,
    input  logic [31:0] engine_rdata_i,  // at most two clocks after engine_index_o
    input  logic        engine_irq_i,

    // shell_memory's registers, which share the engine's index and data.
    output logic        memory_write_o,
    input  logic [31:0] memory_rdata_i
);
  localparam int Counters = shell_map_pkg::Counters;
  localparam int CounterBits = 48;  // 13 days at 250 MHz

  if (StreamBytes < 8 || StreamBytes > 64 || EngineInBytes > 64 || (StreamBytes & (StreamBytes - 1)) != 0 ||
      (EngineInBytes & (EngineInBytes - 1)) != 0 || (EngineOutBytes & (EngineOutBytes - 1)) != 0) begin : g_bad_width
    $error("shell: widths are powers of two; the stream has 64 to 512 bits, and the engine's input at most 512");
  end

  logic [10:0] index;
  logic [31:0] read_value, tag;
  logic [shell_map_pkg::StatusBits-1:0] status;
  logic [Counters*64-1:0] counters;
  logic write, started, accepted, feeding, received, closing, finished, in_gap, out_gap;
  logic busy_q, gap_q, engine_error_q;

  assign engine_index_o = index[9:0];
  assign c2h_tkeep_o = '1;

  axil_slave u_axil (
      .index_o(index),
      .write_o(write),
      .wdata_o(engine_wdata_o),
      .rdata_i(read_value),
      .*
  );

  shell_registers #(
      .StreamBytes(StreamBytes),
      .EngineIrq  (EngineIrq)
  ) u_registers (
      .index_i       (index),
      .write_i       (write),
      .wdata_i       (engine_wdata_o),
      .rdata_o       (read_value),
      .busy_i        (busy_q),
      .finished_i    (finished),
      .status_i      (status),
      .counters_i    (counters),
      .datapath_rst_o(engine_rst_o),
      .*
  );

  shell_ingress #(
      .StreamBytes(StreamBytes),
      .EngineBytes(EngineInBytes)
  ) u_ingress (
      .rst_i       (engine_rst_o),
      .args_o      (engine_args_o),
      .tag_o       (tag),
      .started_o   (started),
      .accepted_o  (accepted),
      .feeding_o   (feeding),
      .received_o  (received),
      .bad_header_o(status[shell_map_pkg::StatusHeader]),
      .bad_length_o(status[shell_map_pkg::StatusLength]),
      .gap_o       (in_gap),
      .finished_i  (finished),
      .*
  );

  shell_egress #(
      .StreamBytes(StreamBytes),
      .EngineBytes(EngineOutBytes)
  ) u_egress (
      .rst_i     (engine_rst_o),
      .accepted_i(accepted),
      .received_i(received),
      .tag_i     (tag),
      .status_i  (status),
      .counters_i(counters),
      .gap_o     (out_gap),
      .closing_o (closing),
      .finished_o(finished),
      .*
  );

  assign status[shell_map_pkg::StatusKeep]   = gap_q;
  assign status[shell_map_pkg::StatusEngine] = engine_error_q;

  always_ff @(posedge clk_i) begin
    if (started) busy_q <= 1'b1;
    if (in_gap || out_gap) gap_q <= 1'b1;
    if (engine_error_i && accepted) engine_error_q <= 1'b1;
    if (engine_rst_o || finished) begin
      busy_q         <= 1'b0;
      gap_q          <= 1'b0;
      engine_error_q <= 1'b0;
    end
  end

  logic [Counters-1:0] events;

  assign events[shell_map_pkg::CounterCycles] = busy_q;
  assign events[shell_map_pkg::CounterStarved] = feeding && !engine_tvalid_o && engine_tready_i;
  assign events[shell_map_pkg::CounterInputStalls] = engine_tvalid_o && !engine_tready_i;
  assign events[shell_map_pkg::CounterOutputStalls] = engine_tvalid_i && !engine_tready_o;

  for (genvar i = 0; i < Counters; i++) begin : g_counter
    logic [CounterBits-1:0] count;

    event_counter #(
        .Width(CounterBits)
    ) u_counter (
        .clk_i,
        .clear_i(started || engine_rst_o),
        .event_i(events[i] && busy_q && !closing),
        .count_o(count)
    );
    assign counters[i*64+:64] = 64'(count);
  end
endmodule

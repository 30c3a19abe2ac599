// Stands before the shell's AXI4-Lite slave, and hands the accesses from `RegEngine` up to an engine's own slave,
// which may take up to `Patience` clocks. Past that, a read gives all ones, so that the host is never held for ever.
// One access at a time. Every output is a register.
module axil_bridge #(
    parameter int Patience = 4000
) (
    input logic clk_i,
    input logic rst_i,
    input logic engine_rst_i,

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

    // Index 0 is the shell, and 1 the engine. Responses are always taken.
    output logic [12:0] lite_address,
    output logic [31:0] lite_wdata,
    output logic [ 1:0] lite_awvalid,
    input  logic [ 1:0] lite_awready,
    output logic [ 1:0] lite_wvalid,
    input  logic [ 1:0] lite_wready,
    input  logic [ 1:0] lite_bvalid,
    output logic [ 1:0] lite_arvalid,
    input  logic [ 1:0] lite_arready,
    input  logic [63:0] lite_rdata,
    input  logic [ 1:0] lite_rvalid,
    input  logic [ 3:0] lite_responses  // the engine's {rresp, bresp}
);
  logic [$clog2(Patience):0] waited_q;
  logic busy_q, writing_q, reading_q, side, expired;

  assign side = lite_address[12];
  assign expired = 32'(waited_q) == Patience;
  assign wready_o = awready_o;

  always_ff @(posedge clk_i) begin
    awready_o    <= 1'b0;
    arready_o    <= 1'b0;
    lite_awvalid <= expired ? '0 : lite_awvalid & ~lite_awready;
    lite_wvalid  <= expired ? '0 : lite_wvalid & ~lite_wready;
    lite_arvalid <= expired ? '0 : lite_arvalid & ~lite_arready;
    waited_q     <= writing_q || reading_q ? waited_q + 1'b1 : '0;
    if (bvalid_o && bready_i || rvalid_o && rready_i) {busy_q, bvalid_o, rvalid_o} <= '0;
    if (writing_q && (lite_bvalid[side] || expired)) {writing_q, bvalid_o} <= 2'b01;
    if (reading_q && (lite_rvalid[side] || expired)) begin
      {reading_q, rvalid_o} <= 2'b01;
      rdata_o <= expired ? '1 : lite_rdata[side*32+:32];
    end
    if (!busy_q && !engine_rst_i && awvalid_i && wvalid_i) begin
      {busy_q, writing_q, awready_o} <= '1;
      lite_address <= awaddr_i;
      lite_wdata <= wdata_i;
      lite_awvalid <= 2'b01 << awaddr_i[12];
      lite_wvalid <= 2'b01 << awaddr_i[12];
    end else if (!busy_q && !engine_rst_i && arvalid_i) begin
      {busy_q, reading_q, arready_o} <= '1;
      lite_address <= araddr_i;
      lite_arvalid <= 2'b01 << araddr_i[12];
    end
    if (rst_i) begin
      {busy_q, writing_q, reading_q, awready_o, arready_o, bvalid_o, rvalid_o} <= '0;
      {lite_awvalid, lite_wvalid, lite_arvalid} <= '0;
    end
  end

`ifndef SYNTHESIS
  // Not assertions, so that the fast card checks them too.
  always_ff @(posedge clk_i) begin
    if (!rst_i && !engine_rst_i) begin
      if (lite_bvalid[1] && (!writing_q || !side || lite_awvalid[1] || lite_wvalid[1]))
        $error("the engine's AXI-Lite bvalid came before its address and data");
      else if (lite_rvalid[1] && (!reading_q || !side || lite_arvalid[1]))
        $error("the engine's AXI-Lite rvalid came before its address");
      else if (lite_bvalid[1] && lite_responses[1:0] != '0 || lite_rvalid[1] && lite_responses[3:2] != '0)
        $error("the engine's AXI-Lite register 0x%h answered with an error", lite_address[11:0]);
      else if (expired) $error("the engine's AXI-Lite register 0x%h did not answer", lite_address[11:0]);
    end
  end
`endif
endmodule

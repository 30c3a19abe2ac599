// Turns AXI4-Lite into one-clock register accesses, one at a time. Every AXI output is a register.
// `index_o` is stable from the clock of `write_o` or two clocks before `rdata_i` is taken. Reads and writes that
// arrive together alternate. XDMA issues whole words only, so there are no strobes, and every response is OKAY.
module axil_slave #(
    parameter int AddressBits = 13
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [AddressBits-1:0] awaddr_i,
    input  logic                   awvalid_i,
    output logic                   awready_o,
    input  logic [           31:0] wdata_i,
    input  logic                   wvalid_i,
    output logic                   wready_o,
    output logic                   bvalid_o,
    input  logic                   bready_i,
    input  logic [AddressBits-1:0] araddr_i,
    input  logic                   arvalid_i,
    output logic                   arready_o,
    output logic [           31:0] rdata_o,
    output logic                   rvalid_o,
    input  logic                   rready_i,

    output logic [AddressBits-3:0] index_o,
    output logic                   write_o,
    output logic [           31:0] wdata_o,
    input  logic [           31:0] rdata_i
);
  logic busy_q, wrote_last_q, selecting_q, selected_q;
  logic [3:0] unused_byte_addresses;

  assign unused_byte_addresses = {awaddr_i[1:0], araddr_i[1:0]};
  assign awready_o = write_o;
  assign wready_o = write_o;

  always_ff @(posedge clk_i) begin
    if (busy_q) begin
      write_o     <= 1'b0;
      arready_o   <= 1'b0;
      selecting_q <= arready_o;
      selected_q  <= selecting_q;
      if (selected_q) rdata_o <= rdata_i;
      bvalid_o <= write_o || (bvalid_o && !bready_i);
      rvalid_o <= selected_q || (rvalid_o && !rready_i);
      busy_q   <= !(bvalid_o && bready_i) && !(rvalid_o && rready_i);
    end else if (awvalid_i && wvalid_i && !(arvalid_i && wrote_last_q)) begin
      index_o      <= awaddr_i[AddressBits-1:2];
      wdata_o      <= wdata_i;
      write_o      <= 1'b1;
      wrote_last_q <= 1'b1;
      busy_q       <= 1'b1;
    end else if (arvalid_i) begin
      index_o      <= araddr_i[AddressBits-1:2];
      arready_o    <= 1'b1;
      wrote_last_q <= 1'b0;
      busy_q       <= 1'b1;
    end
    if (rst_i) begin
      busy_q       <= 1'b0;
      wrote_last_q <= 1'b0;
      write_o      <= 1'b0;
      arready_o    <= 1'b0;
      selecting_q  <= 1'b0;
      selected_q   <= 1'b0;
      bvalid_o     <= 1'b0;
      rvalid_o     <= 1'b0;
    end
  end
endmodule

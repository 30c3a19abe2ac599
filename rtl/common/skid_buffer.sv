// Cuts every timing path through a valid/ready channel: each output is a register.
// One item a clock, one clock of latency, room for two.
module skid_buffer #(
    parameter int Width = 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [Width-1:0] in_data_i,
    input  logic             in_valid_i,
    output logic             in_ready_o,

    output logic [Width-1:0] out_data_o,
    output logic             out_valid_o,
    input  logic             out_ready_i
);
  logic [Width-1:0] spare_q;

  always_ff @(posedge clk_i) begin
    if (!out_valid_o || out_ready_i) begin
      if (in_ready_o) out_data_o <= in_data_i;
      else out_data_o <= spare_q;
      out_valid_o <= in_valid_i || !in_ready_o;
      in_ready_o  <= 1'b1;
    end else if (in_valid_i && in_ready_o) begin
      spare_q    <= in_data_i;
      in_ready_o <= 1'b0;
    end
    if (rst_i) begin
      out_valid_o <= 1'b0;
      in_ready_o  <= 1'b1;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i) spare_fills_last : assert (in_ready_o || out_valid_o);
`endif
endmodule

// Names a broken rule of AXI4-Stream on an engine's output. These are not assertions, so the fast card checks them
// too. It holds no logic in synthesis.
module axis_monitor #(
    parameter int Bytes = 16
) (
    input logic               clk_i,
    input logic               rst_i,
    input logic [Bytes*8-1:0] tdata_i,
    input logic [  Bytes-1:0] tkeep_i,
    input logic               tlast_i,
    input logic               tvalid_i,
    input logic               tready_i
);
`ifndef SYNTHESIS
  logic [Bytes*8-1:0] data_q;
  logic [Bytes-1:0] keep_q;
  logic last_q, waiting_q;

  always_ff @(posedge clk_i) begin
    if (waiting_q && !rst_i) begin
      if (!tvalid_i) $error("the engine's output tvalid fell before tready");
      else if (tkeep_i != keep_q || tlast_i != last_q)
        $error("the engine's output tkeep or tlast changed before tready");
      else if (tdata_i != data_q) begin
        for (int i = 0; i < Bytes; i++) begin
          if (keep_q[i] && tdata_i[i*8+:8] != data_q[i*8+:8]) $error("the engine's output tdata changed before tready");
        end
      end
    end
    waiting_q <= !rst_i && tvalid_i && !tready_i;
    if (tvalid_i && !tready_i) begin
      data_q <= tdata_i;
      keep_q <= tkeep_i;
      last_q <= tlast_i;
    end
  end
`endif
endmodule

// sources: rtl/common/fifo.sv tests/formal/first_reset.sv tests/formal/queue_rules.sv
// depth: 13
// plant: s/if (load && stored) begin/if (stored) begin/
module fifo_proof (
    input logic       clk_i,
    input logic       rst_i,
    input logic [1:0] in_data_i,
    input logic       in_push_i,
    input logic       out_ready_i
);
  localparam int Depth = 4;

  logic [2:0] level_o, count;
  logic [1:0] out_data_o;
  logic out_valid_o;

  first_reset u_reset (.*);
  fifo #(
      .Width(2),
      .Depth(Depth)
  ) u_fifo (
      .*
  );
  queue_rules #(
      .Room   (Depth + 1),
      .Latency(2)
  ) u_rules (
      .push_i     (in_push_i),
      .out_data_i (out_data_o),
      .out_valid_i(out_valid_o),
      .count_o    (count),
      .*
  );

  always_comb begin
    assume (!in_push_i || level_o != 3'(Depth));
    if (!rst_i) level_is_exact : assert (level_o + 3'(out_valid_o) == count);
  end
endmodule

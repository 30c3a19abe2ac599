// One simulation serves two tests: it prints the random design's trace, and then the known blocks' verdicts.
module benches #(
    parameter int DESIGNS = 1,
    parameter int CYCLES  = 1
) (
    input logic clk
);
  logic [DESIGNS-1:0][63:0] out;
  int cycle = 0;

  random_top u_random (.clk, .out);
  blocks_bench u_blocks (.clk);

  always_ff @(posedge clk) begin
    cycle <= cycle + 1;
    if (cycle < CYCLES) for (int i = 0; i < DESIGNS; i++) $display("%b", out[i]);
  end
endmodule

// A proof starts from any state, with a reset. More may come on any clock.
module first_reset (
    input logic clk_i,
    input logic rst_i
);
  logic begun_q = 1'b0;

  always_ff @(posedge clk_i) begun_q <= 1'b1;
  always_comb assume (begun_q || rst_i);
endmodule

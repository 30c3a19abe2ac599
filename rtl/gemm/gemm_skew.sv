// Staggers lanes by a clock each: the first lane is delayed by one clock, and the last by Lanes.
// With Falling, it is the other way round.
module gemm_skew #(
    parameter int Lanes   = 4,
    parameter int Width   = 8,
    parameter bit Falling = 1'b0
) (
    input  logic                   clk_i,
    input  logic [Lanes*Width-1:0] data_i,
    output logic [Lanes*Width-1:0] data_o
);
  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    localparam int Depth = Falling ? Lanes - lane : lane + 1;

    if (Depth == 1) begin : g_register
      logic [Width-1:0] data_q;

      always_ff @(posedge clk_i) data_q <= data_i[lane*Width+:Width];
      assign data_o[lane*Width+:Width] = data_q;
    end else begin : g_line
      delay_line #(
          .Width(Width),
          .Depth(Depth)
      ) u_line (
          .clk_i,
          .enable_i(1'b1),
          .data_i  (data_i[lane*Width+:Width]),
          .data_o  (data_o[lane*Width+:Width])
      );
    end
  end
endmodule

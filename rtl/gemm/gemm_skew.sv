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

    logic [Depth*Width-1:0] stages_q;

    always_ff @(posedge clk_i) stages_q <= stages_q << Width | (Depth * Width)'(data_i[lane*Width+:Width]);
    assign data_o[lane*Width+:Width] = stages_q[(Depth-1)*Width+:Width];
  end
endmodule

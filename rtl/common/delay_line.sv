// Delays a payload by Depth enabled clocks. It has no reset, so that it maps to shift-register LUTs.
module delay_line #(
    parameter int Width = 8,
    parameter int Depth = 2   // at least 2
) (
    input  logic             clk_i,
    input  logic             enable_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);
  logic [Depth*Width-1:0] stages_q;

  always_ff @(posedge clk_i) if (enable_i) stages_q <= {stages_q[(Depth-1)*Width-1:0], data_i};

  assign data_o = stages_q[(Depth-1)*Width+:Width];
endmodule

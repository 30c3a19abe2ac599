// The weight-stationary array: each clock, a row of Rows activations times a tile of Rows x Columns weights.
// It never stalls, needs no reset, and takes Rows * Columns / 2 DSP48E1.
//
// A tile comes in a row a clock, row 0 first, while the one before it is still in use; `swap_i` marks its last row.
// Three clocks later comes lane Rows-1 of the first activations to meet it; each lower lane is a clock later again.
// Their sums appear together, Rows + Columns/2 + 3 clocks after lane Rows-1.
module gemm_array #(
    parameter int Rows = 8,
    parameter int Columns = 4,
    localparam int TrackBits = $clog2(Rows + 1) + 1,
    localparam int SumBits = TrackBits + 14
) (
    input logic clk_i,

    input  logic [      Columns*8-1:0] weights_i,
    input  logic                       swap_i,
    input  logic [         Rows*8-1:0] activations_i,
    output logic [Columns*SumBits-1:0] sums_o
);
  localparam int Pairs = Columns / 2;
  localparam int PackedBits = SumBits + 16;

  logic [Pairs*17-1:0] paired, weights;
  logic [Pairs*PackedBits-1:0] packed_sums;
  logic [Pairs*TrackBits-1:0] tracks;
  logic [Columns*SumBits-1:0] sums;
  logic [Rows:0] swap_q;

  always_ff @(posedge clk_i) swap_q <= {swap_i, swap_q[Rows:1]};

  for (genvar pair = 0; pair < Pairs; pair++) begin : g_pair
    logic signed [7:0] lower, upper;
    logic signed [TrackBits-1:0] track;
    logic [PackedBits-1:0] both;

    assign {upper, lower} = weights_i[pair*16+:16];
    assign paired[pair*17+:17] = {9'(upper) - 9'(lower[7]), lower};

    assign track = tracks[pair*TrackBits+:TrackBits];
    assign both = packed_sums[pair*PackedBits+:PackedBits];
    assign sums[pair*2*SumBits+:SumBits] = {track[TrackBits-1:2], both[15:0]};
    assign sums[(pair*2+1)*SumBits+:SumBits] = both[PackedBits-1:16] - SumBits'($signed(track[TrackBits-1:2]));

    logic unused;
    assign unused = ^track[1:0];
  end

  gemm_skew #(
      .Lanes  (Pairs),
      .Width  (17),
      .Falling(1'b1)
  ) u_stagger (
      .clk_i,
      .data_i(paired),
      .data_o(weights)
  );

  gemm_grid #(
      .Rows (Rows),
      .Pairs(Pairs)
  ) u_grid (
      .clk_i,
      .activations_i,
      .swap_i   (swap_q[Rows-1:0]),
      .weights_i(weights),
      .sums_o   (packed_sums),
      .tracks_o (tracks)
  );

  gemm_skew #(
      .Lanes(Pairs),
      .Width(2 * SumBits)
  ) u_align (
      .clk_i,
      .data_i(sums),
      .data_o(sums_o)
  );
endmodule

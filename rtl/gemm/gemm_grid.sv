// Rows x Pairs elements of one DSP48E1 each. An element multiplies an activation by two weights that lie 16 bits apart
// in one word, and adds both products to the sum from the row above. It talks to its four neighbours alone.
//
//   activations, `swap`  enter at pair Pairs-1 and move one pair a clock
//   sums, tracks         start at row Rows-1 and move one row a clock
//   weights              enter at row Rows-1 and move one row in two clocks. So `swap`, which moves with the sums,
//                        overtakes one after another, and meets each in its own row
//
// The lower sum overflows into the upper one. But a product moves it by at most 2^14, so bits 15:14 of the packed sum
// step by -1, 0 or 1 from row to row, and a small counter, the track, follows them: it is the lower sum >>> 14.
module gemm_grid #(
    parameter int Rows = 8,
    parameter int Pairs = 2,
    localparam int TrackBits = $clog2(Rows + 1) + 1,
    localparam int SumBits = TrackBits + 30
) (
    input logic clk_i,

    input logic [  Rows*8-1:0] activations_i,
    input logic [    Rows-1:0] swap_i,         // a clock before the first activation that meets the new weights
    input logic [Pairs*17-1:0] weights_i,      // {upper - (lower < 0), lower}; the last row's, a clock before its swap

    output logic [  Pairs*SumBits-1:0] sums_o,   // of the first pair to get an activation: four clocks after row 0's
    output logic [Pairs*TrackBits-1:0] tracks_o
);
  localparam int Elements = Rows * Pairs;

  // A loop over arrays simulates as vector code, unlike an instance for each element, but it needs blocking
  // assignments. No other process can see these registers, so there is no race. Everything moves towards index 0, so
  // each statement reads values from before the clock.
  // verilator lint_off BLKSEQ
  always_ff @(posedge clk_i) begin : elements
    (* mem2reg *) logic signed [7:0] activation[Elements+1];
    (* mem2reg *) logic swap[Elements+1];
    (* mem2reg *) logic [16:0] arriving[Elements];
    (* mem2reg *) logic [16:0] passing[Elements+Pairs];
    (* mem2reg *) logic signed [24:0] weight[Elements];
    (* mem2reg *) logic signed [31:0] product[Elements];
    (* mem2reg *) logic signed [SumBits-1:0] sum[Elements+Pairs];
    (* mem2reg *) logic [TrackBits-1:0] track[Elements+Pairs];
    logic signed [1:0] step;
    logic [24:0] offered, kept;
    logic [Rows*8-1:0] entering;

    // Indices from Elements up are the wires at the edge.
    activation[Elements] = '0;
    swap[Elements] = 1'b0;
    for (int unsigned pair = 0; pair < Pairs; pair++) begin
      passing[Elements+pair] = weights_i[pair*17+:17];
      sum[Elements+pair] = '0;
      track[Elements+pair] = '0;
      sums_o[pair*SumBits+:SumBits] <= sum[pair];
    end

    for (int unsigned i = 0; i < Elements; i++) begin
      step = sum[i][15:14] - track[i+Pairs][1:0];
      track[i] = track[i+Pairs] + TrackBits'(step);
    end
    for (int unsigned i = 0; i < Elements; i++) sum[i] = sum[i+Pairs] + SumBits'(product[i]);
    for (int unsigned i = 0; i < Elements; i++) product[i] = weight[i] * activation[i];
    for (int unsigned i = 0; i < Elements; i++) begin
      offered = {passing[i][16:8], 16'($signed(passing[i][7:0]))};
      kept = weight[i];
      weight[i] = swap[i] ? offered : kept;
    end
    for (int unsigned i = 0; i < Elements; i++) begin
      passing[i]  = arriving[i];
      arriving[i] = passing[i+Pairs];
    end
    for (int unsigned i = 0; i < Elements; i++) begin
      activation[i] = activation[i+1];
      swap[i] = swap[i+1];
    end

    entering = activations_i;  // or else the logic behind the port would be simulated once for each row
    for (int unsigned row = 0; row < Rows; row++) begin
      activation[row*Pairs+Pairs-1] = entering[row*8+:8];
      swap[row*Pairs+Pairs-1] = swap_i[row];
    end
    for (int unsigned pair = 0; pair < Pairs; pair++) tracks_o[pair*TrackBits+:TrackBits] <= track[pair];
  end
  // verilator lint_on BLKSEQ
endmodule

// value * multiplier / 2^shift, rounded half to even and saturated to INT8. Six enabled clocks; two DSP48E1.
// The multiplier and the shift are steady meanwhile.
module gemm_quantiser (
    input logic clk_i,
    input logic enable_i,

    input  logic [31:0] value_i,
    input  logic [23:0] multiplier_i,
    input  logic [ 5:0] shift_i,
    output logic [ 7:0] result_o
);
  logic signed [14:0] upper_q;
  logic [40:0] lower_product_q, lower_product_q2;
  logic signed [38:0] upper_product_q, product_top_q;
  logic [16:0] product_bottom_q;
  logic [15:0] window_q;
  logic [8:0] halves_q;
  logic negative_q, negative_q2, inexact_q, inexact_q2, too_large_q, too_large_q2;

  // Each clause below is a stage, the last first.
  always_ff @(posedge clk_i) begin : stages
    logic [71:0] halves;
    logic [15:0] shifted;
    logic [7:0] set_bytes, busy_bytes;
    logic rounds_up;

    if (enable_i) begin
      rounds_up = halves_q[0] && (inexact_q2 || halves_q[1]) && halves_q[8:1] != 8'd127;
      result_o <= too_large_q2 ? {negative_q2, {7{!negative_q2}}} : halves_q[8:1] + 8'(rounds_up);

      // The shift by bits, then by bytes. Each notes whether it drops anything, at either end.
      shifted = 16'({{7{negative_q}}, window_q} >> shift_i[2:0]);
      halves_q <= shifted[8:0];
      inexact_q2 <= inexact_q || (window_q[7:0] & ~(8'hFF << shift_i[2:0])) != '0;
      too_large_q2 <= too_large_q || shifted[15:8] != {8{negative_q}};
      negative_q2 <= negative_q;

      halves = {{15{product_top_q[38]}}, product_top_q, product_bottom_q, 1'b0};
      for (int i = 0; i < 8; i++) begin
        set_bytes[i]  = halves[i*8+:8] != '0;
        busy_bytes[i] = halves[i*8+:8] != {8{product_top_q[38]}};
      end
      window_q <= halves[{1'b0, shift_i[5:3], 3'b000}+:16];
      inexact_q <= (set_bytes & ~(8'hFF << shift_i[5:3])) != '0;
      too_large_q <= (busy_bytes & 8'hFC << shift_i[5:3]) != '0;
      negative_q <= product_top_q[38];

      product_top_q <= upper_product_q + 39'(lower_product_q2[40:17]);
      product_bottom_q <= lower_product_q2[16:0];

      upper_product_q <= upper_q * $signed({1'b0, multiplier_i});
      lower_product_q2 <= lower_product_q;

      upper_q <= value_i[31:17];
      lower_product_q <= value_i[16:0] * multiplier_i;
    end
  end
endmodule

// x * 0x5bd1e995 mod 2^32 in one DSP48E1. Latency 3 enabled clocks: the slice's A, M and P registers.
// The constant is 0x1e995 + (0x5bd << 20). The slice multiplies the low 24 bits of x by the first term. All the rest
// lands in the top 12 bits, where it is a few narrow additions that enter through the slice's C port.
module murmur_multiply (
    input  logic        clk_i,
    input  logic        enable_i,
    input  logic [31:0] x_i,
    output logic [31:0] product_o
);
  logic [31:0] x_q, low_q;
  logic [11:0] high_q, a, b;

  assign a = x_q[11:0];
  assign b = {x_q[31:24], 4'b0};

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      x_q <= x_i;
      low_q <= x_q[23:0] * 17'h1e995;
      high_q <= (a << 10) + (a << 9) - (a << 6) - (a << 2) + a  // a * 0x5bd
              + (b << 7) + (b << 4) + (b << 2) + b;  // b * 0x95
      product_o <= low_q + {high_q, 20'b0};
    end
  end
endmodule

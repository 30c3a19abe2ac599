// x * 0x5bd1e995 mod 2^32 in one DSP48E1. Latency 3 enabled clocks: the slice's A, M and P registers.
// The constant is 0x1e995 + (0x5bd << 20). The slice multiplies the low 24 bits of x by the first term. All the rest
// lands in the top 12 bits: x[11:0] * 0x5bd + (x[31:24] * 0x95 << 4). Those come from tables of six-bit digits, a LUT
// for each bit, and enter through the slice's C port.
module murmur_multiply (
    input  logic        clk_i,
    input  logic        enable_i,
    input  logic [31:0] x_i,
    output logic [31:0] product_o
);
  (* rom_style = "logic" *) logic [11:0] times_5bd[64];
  (* rom_style = "logic" *) logic [7:0] times_95[64];

  initial begin
    for (int digit = 0; digit < 64; digit++) begin
      times_5bd[digit] = 12'(digit * 'h5bd);
      times_95[digit]  = 8'(digit * 'h95);
    end
  end

  logic [31:0] x_q, low_q;
  logic [11:0] high_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      x_q <= x_i;
      low_q <= x_q[23:0] * 17'h1e995;
      high_q <= times_5bd[x_q[5:0]] + (times_5bd[x_q[11:6]] << 6) +
                {times_95[x_q[29:24]] + {x_q[31:30], 6'b0}, 4'b0};  // 0x95 is 1 mod 4
      product_o <= low_q + {high_q, 20'b0};
    end
  end
endmodule

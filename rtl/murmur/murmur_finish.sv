// MurmurHash2's final mix. Latency 3 enabled clocks; one DSP48E1.
module murmur_finish (
    input  logic        clk_i,
    input  logic        enable_i,
    input  logic [31:0] state_i,
    output logic [31:0] hash_o
);
  logic [31:0] product;

  murmur_multiply u_multiply (
      .clk_i,
      .enable_i,
      .x_i      (state_i ^ state_i >> 13),
      .product_o(product)
  );

  assign hash_o = product ^ product >> 15;
endmodule

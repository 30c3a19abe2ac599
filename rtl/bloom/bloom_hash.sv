// MurmurHash2 of a word id's three bytes, as an index into the filter. Latency 6 enabled clocks; two DSP48E1.
module bloom_hash #(
    parameter int Seed = 1
) (
    input  logic                            clk_i,
    input  logic                            enable_i,
    input  logic [                    23:0] id_i,
    output logic [bloom_pkg::IndexBits-1:0] index_o
);
  localparam int KeyBytes = 3;

  logic [31:0] state;
  logic [31-bloom_pkg::IndexBits:0] unused_high_bits;

  murmur_multiply u_tail (
      .clk_i,
      .enable_i,
      .x_i      (32'(id_i) ^ Seed ^ KeyBytes),
      .product_o(state)
  );
  murmur_finish u_finish (
      .clk_i,
      .enable_i,
      .state_i (state),
      .hash_o  ({unused_high_bits, index_o})
  );
endmodule

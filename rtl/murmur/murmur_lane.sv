// One token a clock, taken in turn from three keys, which hides the three clocks of h = h * m ^ k. Five DSP48E1.
// A key is a head token (length code in the top byte, the key's last length % 4 bytes below it, zero-filled), for a
// long key a length token, and then its whole blocks. The hash leaves 13 clocks after the key's last token.
module murmur_lane (
    input logic clk_i,
    input logic advance_i,  // moves the pipeline

    input logic [31:0] token_i,

    // These three belong to the token that entered six advances ago.
    input logic        step_i,   // it is a token, not a bubble
    input logic        fresh_i,  // it is a head, whatever its slot was doing
    input logic [31:0] seed_i,

    output logic [31:0] hash_o,
    output logic        done_o   // meaningful for the tokens that had step_i
);
  typedef enum logic [1:0] {
    Head,
    Length,
    Block
  } expect_e;

  // Mix every token as if it were a block.
  logic [31:0] half_mixed, mixed, token;

  murmur_multiply u_mix_first (
      .clk_i,
      .enable_i (advance_i),
      .x_i      (token_i),
      .product_o(half_mixed)
  );
  murmur_multiply u_mix_second (
      .clk_i,
      .enable_i (advance_i),
      .x_i      (half_mixed ^ half_mixed >> 24),
      .product_o(mixed)
  );
  delay_line #(
      .Width(32),
      .Depth(6)
  ) u_token (
      .clk_i,
      .enable_i(advance_i),
      .data_i  (token_i),
      .data_o  (token)
  );

  // The ring of three slots. It turns only for tokens, so bubbles do not shift the slots.
  logic [1:0] expect_q, expect_q2, expect_q3;
  logic [29:0] blocks_q, blocks_q2, blocks_q3;
  logic [23:0] tail_q, tail_q2, tail_q3;
  logic has_tail_q, has_tail_q2, has_tail_q3;
  logic [31:0] length, state_d, state_q, state_times_m;
  logic [7:0] code;
  logic turn, is_block, is_length, ends;

  assign turn = advance_i && step_i;
  assign code = token[31:24];
  assign is_block = !fresh_i && expect_q3 == Block;
  assign is_length = !fresh_i && expect_q3 == Length;
  assign length = is_length ? token : 32'(code);
  assign state_d = is_block ? state_times_m ^ mixed : seed_i ^ length;
  assign ends = expect_q == Block && blocks_q == '0;

  murmur_multiply u_state (
      .clk_i,
      .enable_i (turn),
      .x_i      (state_d),
      .product_o(state_times_m)
  );

  always_ff @(posedge clk_i) begin
    if (turn) begin
      state_q <= state_d;
      blocks_q <= is_block ? blocks_q3 - 1'b1 : length[31:2];
      has_tail_q <= is_block ? has_tail_q3 : length[1:0] != '0;
      tail_q <= is_block || is_length ? tail_q3 : token[23:0];
      if (is_block || is_length) expect_q <= Block;
      else if (code == 8'(murmur_map_pkg::CodeIdle)) expect_q <= Head;
      else if (code == 8'(murmur_map_pkg::CodeLong)) expect_q <= Length;
      else expect_q <= Block;

      expect_q2 <= ends ? Head : expect_q;
      expect_q3 <= expect_q2;
      blocks_q2 <= blocks_q;
      blocks_q3 <= blocks_q2;
      tail_q2 <= tail_q;
      tail_q3 <= tail_q2;
      has_tail_q2 <= has_tail_q;
      has_tail_q3 <= has_tail_q2;
    end
  end

  // Finish every state as if its key ended here.
  logic [31:0] with_tail, without_tail;
  logic has_tail;

  murmur_multiply u_tail (
      .clk_i,
      .enable_i (advance_i),
      .x_i      (state_q ^ 32'(tail_q)),
      .product_o(with_tail)
  );
  delay_line #(
      .Width(32),
      .Depth(3)
  ) u_without_tail (
      .clk_i,
      .enable_i(advance_i),
      .data_i  (state_q),
      .data_o  (without_tail)
  );
  delay_line #(
      .Width(1),
      .Depth(3)
  ) u_has_tail (
      .clk_i,
      .enable_i(advance_i),
      .data_i  (has_tail_q),
      .data_o  (has_tail)
  );
  murmur_finish u_finish (
      .clk_i,
      .enable_i(advance_i),
      .state_i (has_tail ? with_tail : without_tail),
      .hash_o
  );
  delay_line #(
      .Width(1),
      .Depth(6)
  ) u_done (
      .clk_i,
      .enable_i(advance_i),
      .data_i  (ends),
      .data_o  (done_o)
  );
endmodule

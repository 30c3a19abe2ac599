// Settles the words that the screen could not rule out, one probe a clock, on a filter port where it always wins.
// A word costs its second probe, and before that its first if the screen lost that one to a bank conflict.
// Nothing stalls once a probe is chosen: `run_i` must leave room for bloom_pkg::ConfirmLatency more hits.
// Choices that follow the data are written as masks: as branches, the simulator's CPU would mispredict them.
module bloom_confirm #(
    parameter int Lanes    = 4,
    parameter int BeatBits = 27
) (
    input logic clk_i,
    input logic rst_i,
    input logic run_i,

    // Every beat's words, as it enters the engine.
    input logic                             words_valid_i,
    input logic [bloom_pkg::WindowBits-1:0] words_beat_i,
    input logic [             Lanes*32-1:0] words_i,

    // The beats with work: for each lane, bit 0 asks for the first probe and bit 1 for the second.
    input  logic [BeatBits-1:0] work_beat_i,
    input  logic [ Lanes*2-1:0] work_probes_i,
    input  logic                work_valid_i,
    output logic                work_ready_o,

    output logic [bloom_pkg::IndexBits-1:0] probe_index_o,
    output logic                            probe_valid_o,
    input  logic                            probe_bit_i,

    output logic [BeatBits+$clog2(Lanes)-1:0] hit_word_o,  // {beat, lane}
    output logic                              hit_o,
    output logic                              busy_o
);
  localparam int LaneBits = $clog2(Lanes);
  localparam int Latency = bloom_pkg::ConfirmLatency;
  localparam int IndexAt = 2 + bloom_pkg::HashLatency;
  localparam int BitAt = Latency - 1;

  // Choose the lowest probe that this beat still needs.
  logic [Lanes*2-1:0] issued_q, wanted, at_or_above, later, chosen;
  logic [LaneBits:0] choice;
  logic issues;

  function automatic logic [Lanes*2-1:0] spread_up(input logic [Lanes*2-1:0] bits);
    spread_up = bits;
    for (int shift = 1; shift < Lanes * 2; shift = shift * 2) spread_up = spread_up | spread_up << shift;
  endfunction

  assign issues = run_i && work_valid_i;
  assign wanted = work_probes_i & ~issued_q;
  assign at_or_above = spread_up(wanted);
  assign later = wanted & at_or_above << 1;
  assign chosen = wanted & ~later;
  assign work_ready_o = run_i && later == '0;
  for (genvar position = 0; position <= LaneBits; position++) begin : g_choice
    localparam logic [Lanes*2-1:0] Mask = {(Lanes >> position) {{(1 << position) {1'b1}}, {(1 << position) {1'b0}}}};
    assign choice[position] = (chosen & Mask) != '0;
  end

  (* mem2reg *) logic [23:0] ids_q[Lanes];
  logic [LaneBits-1:0] lane_q;
  logic [23:0] id_q2;
  logic [BitAt-1:0] valid_q, second_q;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_window
    logic [23:0] ids[1<<bloom_pkg::WindowBits];
    logic [7:0] unused_frequency;

    assign unused_frequency = words_i[lane*32+:8];
    always_ff @(posedge clk_i) begin
      if (words_valid_i) ids[words_beat_i] <= words_i[lane*32+8+:24];
      ids_q[lane] <= ids[work_beat_i[bloom_pkg::WindowBits-1:0]];
    end
  end

  always_ff @(posedge clk_i) begin
    issued_q <= (issued_q | chosen & {Lanes * 2{issues}}) & ~{Lanes * 2{issues && later == '0}};
    lane_q <= choice[LaneBits:1];
    id_q2 <= ids_q[lane_q];
    valid_q  <= {valid_q[BitAt-2:0], issues};
    second_q <= {second_q[BitAt-2:0], choice[0]};
    if (rst_i) begin
      issued_q <= '0;
      valid_q  <= '0;
      second_q <= '0;  // a reset keeps it out of a slow shift-register LUT
    end
  end

  // Hashing the id again is cheaper than keeping the screen's index for every word.
  logic [bloom_pkg::IndexBits-1:0] first, step;

  bloom_hash #(
      .Seed(bloom_pkg::FirstSeed)
  ) u_first (
      .clk_i,
      .enable_i(1'b1),
      .id_i    (id_q2),
      .index_o (first)
  );
  bloom_hash #(
      .Seed(bloom_pkg::SecondSeed)
  ) u_step (
      .clk_i,
      .enable_i(1'b1),
      .id_i    (id_q2),
      .index_o (step)
  );

  logic first_passed_q;

  always_ff @(posedge clk_i) begin
    probe_index_o <= first + (step & {bloom_pkg::IndexBits{second_q[IndexAt-1]}});
    first_passed_q <= valid_q[BitAt-1] & (second_q[BitAt-1] | probe_bit_i) | ~valid_q[BitAt-1] & first_passed_q;
    hit_o <= valid_q[BitAt-1] && second_q[BitAt-1] && probe_bit_i && first_passed_q;
    if (rst_i) begin
      first_passed_q <= 1'b1;
      hit_o <= 1'b0;
    end
  end

  assign probe_valid_o = valid_q[IndexAt];
  assign busy_o = valid_q != '0;

  delay_line #(
      .Width(BeatBits + LaneBits),
      .Depth(Latency)
  ) u_word (
      .clk_i,
      .enable_i(1'b1),
      .data_i  ({work_beat_i, choice[LaneBits:1]}),
      .data_o  (hit_word_o)
  );
endmodule

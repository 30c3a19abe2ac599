// The lanes that share one filter port. They screen every word with its first probe, and never stall or retry: a word
// whose bit is set, or that lost its bank to another lane, is queued for bloom_confirm. Hits leave in word order.
module bloom_group #(
    parameter int Lanes    = 4,
    parameter int BeatBits = 27
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [Lanes*32-1:0] words_i,
    input  logic [   Lanes-1:0] lanes_i,  // which of them count
    input  logic                valid_i,
    input  logic [BeatBits-1:0] beat_i,   // counts the job's beats from 0
    input  logic                flush_i,  // the job has no more beats
    output logic                room_o,   // may be obeyed two clocks late

    // Probe 0 confirms; the others screen.
    output logic [(Lanes+1)*bloom_pkg::IndexField-1:0] probe_index_o,
    output logic [                            Lanes:0] probe_valid_o,
    input  logic [                            Lanes:0] probe_bit_i,

    input  logic                              run_i,  // see bloom_confirm
    output logic [BeatBits+$clog2(Lanes)-1:0] hit_word_o,
    output logic                              hit_o,
    output logic                              busy_o
);
  localparam int IndexBits = bloom_pkg::IndexBits;
  localparam int IndexField = bloom_pkg::IndexField;
  localparam int WindowBits = bloom_pkg::WindowBits;
  localparam int HashLatency = bloom_pkg::HashLatency;
  localparam int Latency = 1 + bloom_pkg::FilterLatency;
  localparam int WindowSlack = 4;  // beats that may enter after room_o should have fallen

  // The hashes move only with a beat or a flush, which saves power, and simulation time, while the link is idle.
  logic advance;
  assign advance = valid_i || flush_i;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic [IndexBits-1:0] index_d, index_q;

    bloom_hash #(
        .Seed(bloom_pkg::FirstSeed)
    ) u_hash (
        .clk_i,
        .enable_i(advance),
        .id_i    (words_i[lane*32+8+:24]),
        .index_o (index_d)
    );
    always_ff @(posedge clk_i) if (advance) index_q <= index_d;
    assign probe_index_o[(lane+1)*IndexField+:IndexField] = IndexField'(index_q);
  end

  // Which beats and lanes are real: first beside the hashes, then beside the index and the filter.
  logic [HashLatency*Lanes-1:0] hashing_lanes_q;
  logic [HashLatency-1:0] hashing_q;
  logic [Latency*Lanes-1:0] lanes_q;
  logic [Latency-1:0] valid_q;
  logic [BeatBits-1:0] screened_beat_q;
  logic [Lanes-1:0] served, screened;
  logic [Lanes:0] arbitrated;
  logic unused_confirm_served;

  always_ff @(posedge clk_i) begin
    lanes_q <= lanes_q << Lanes;
    valid_q <= valid_q << 1;
    if (advance) begin
      {lanes_q[Lanes-1:0], hashing_lanes_q} <= {hashing_lanes_q, valid_i ? lanes_i : Lanes'(0)};
      {valid_q[0], hashing_q} <= {hashing_q, valid_i};
    end
    screened_beat_q <= screened_beat_q + BeatBits'(valid_q[Latency-1]);
    if (valid_i && beat_i == '0) screened_beat_q <= '0;
    if (rst_i) begin
      hashing_lanes_q <= '0;
      hashing_q <= '0;
      lanes_q <= '0;
      valid_q <= '0;
    end
  end

  assign probe_valid_o[Lanes:1] = lanes_q[Lanes-1:0];
  assign screened = lanes_q[(Latency-1)*Lanes+:Lanes];
  assign unused_confirm_served = arbitrated[0];

  bloom_arbiter #(
      .Probes(Lanes + 1)
  ) u_arbiter (
      .index_i (probe_index_o),
      .valid_i (probe_valid_o),
      .served_o(arbitrated)
  );
  delay_line #(
      .Width(Lanes),
      .Depth(bloom_pkg::FilterLatency)
  ) u_served (
      .clk_i,
      .enable_i(1'b1),
      .data_i  (arbitrated[Lanes:1]),
      .data_o  (served)
  );

  logic [Lanes*2-1:0] needed, work_probes;
  logic [BeatBits-1:0] work_beat;
  logic [IndexBits-1:0] confirm_index;
  logic [WindowBits:0] backlog;
  logic [WindowBits-1:0] lead;
  logic work_valid, work_ready, confirming;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_needed
    assign needed[lane*2]   = screened[lane] && !served[lane];
    assign needed[lane*2+1] = screened[lane] && (!served[lane] || probe_bit_i[lane+1]);
  end

  fifo #(
      .Width(BeatBits + Lanes * 2),
      .Depth(1 << WindowBits)
  ) u_work (
      .clk_i,
      .rst_i,
      .in_data_i  ({screened_beat_q, needed}),
      .in_push_i  (needed != '0),
      .level_o    (backlog),
      .out_data_o ({work_beat, work_probes}),
      .out_valid_o(work_valid),
      .out_ready_i(work_ready)
  );

  bloom_confirm #(
      .Lanes   (Lanes),
      .BeatBits(BeatBits)
  ) u_confirm (
      .words_valid_i(valid_i),
      .words_beat_i (beat_i[WindowBits-1:0]),
      .work_beat_i  (work_beat),
      .work_probes_i(work_probes),
      .work_valid_i (work_valid),
      .work_ready_o (work_ready),
      .probe_index_o(confirm_index),
      .probe_valid_o(probe_valid_o[0]),
      .probe_bit_i  (probe_bit_i[0]),
      .busy_o       (confirming),
      .*
  );

  assign probe_index_o[IndexField-1:0] = IndexField'(confirm_index);

  // The window must keep the ids of the oldest beat that waits. That also bounds the queue.
  assign lead = beat_i[WindowBits-1:0] - work_beat[WindowBits-1:0];

  always_ff @(posedge clk_i) begin
    room_o <= !work_valid || lead < WindowBits'((1 << WindowBits) - WindowSlack);
    busy_o <= valid_i || hashing_q != '0 || valid_q != '0 || backlog != '0 || work_valid || confirming;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i) window_keeps_waiting_ids : assert (!(valid_i && work_valid && lead == '0));
`endif
endmodule

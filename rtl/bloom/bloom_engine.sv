// Finds the words that pass both probes of a Bloom filter, Lanes words a clock.
// A load job carries the filter and gets an empty reply. A scan job carries 32-bit words and gets the 32-bit position
// of each hit; positions ascend within each group of lanes, and the groups interleave.
// `error_o` marks a load of the wrong size, a scan without a filter (which finds nothing), and a broken word.
// Eight lanes share one copy of the filter. Each group confirms one probe a clock, which bounds the rate when most
// words hit.
module bloom_engine #(
    parameter int Lanes = 8,  // 4, 8 or 16
    localparam int Groups = Lanes > 8 ? 4 : 2
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [shell_map_pkg::ArgWords*32-1:0] args_i,
    output logic                                  error_o,

    input  logic [Lanes*32-1:0] in_tdata_i,
    input  logic [ Lanes*4-1:0] in_tkeep_i,
    input  logic                in_tlast_i,
    input  logic                in_tvalid_i,
    output logic                in_tready_o,

    output logic [Groups*32-1:0] out_tdata_o,
    output logic [ Groups*4-1:0] out_tkeep_o,
    output logic                 out_tlast_o,
    output logic                 out_tvalid_o,
    input  logic                 out_tready_i,

    input  logic [ 9:0] reg_index_i,
    input  logic        reg_write_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o
);
  localparam int GroupLanes = Lanes / Groups;
  localparam int LaneBits = $clog2(GroupLanes);
  localparam int Probes = GroupLanes + 1;
  localparam int PortBits = Probes * bloom_pkg::IndexField;
  localparam int BeatBits = 30 - $clog2(Lanes);  // a job has under 2^32 bytes
  localparam int HitDepth = 32;

  if (Lanes != 4 && Lanes != 8 && Lanes != 16) begin : g_bad_lanes
    $error("bloom_engine: Lanes must be 4, 8 or 16");
  end

  logic unused, loaded;
  assign unused = ^{reg_write_i, reg_wdata_i, args_i};

  always_comb begin
    case (32'(reg_index_i))
      bloom_map_pkg::RegIdentity: reg_rdata_o = bloom_map_pkg::Identity;
      bloom_map_pkg::RegLanes: reg_rdata_o = Lanes;
      bloom_map_pkg::RegLoaded: reg_rdata_o = 32'(loaded);
      default: reg_rdata_o = '0;
    endcase
  end

  // Input: to the loader, or to the groups while all have room.
  logic is_load, load_ready, load, scan, draining_q, room_q, run_q, ends;
  logic [bloom_pkg::RowBits-1:0] load_row;
  logic [bloom_pkg::RowWidth-1:0] load_data;
  logic [BeatBits-1:0] beat_q;
  logic [Groups-1:0] room, busy, hits;
  logic [Lanes-1:0] whole_words, begun_words;

  assign is_load = args_i[bloom_map_pkg::ArgLoad*32];
  assign in_tready_o = !draining_q && (is_load ? load_ready : room_q);
  assign scan = in_tvalid_i && !draining_q && !is_load && room_q;
  assign ends = draining_q && busy == '0 && run_q;

  bloom_loader #(
      .InBytes(Lanes * 4)
  ) u_loader (
      .in_tvalid_i(in_tvalid_i && !draining_q && is_load),
      .in_tready_o(load_ready),
      .write_o    (load),
      .row_o      (load_row),
      .data_o     (load_data),
      .loaded_o   (loaded),
      .*
  );

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_word
    assign begun_words[lane] = in_tkeep_i[lane*4];
    assign whole_words[lane] = in_tkeep_i[lane*4+3];
  end

  always_ff @(posedge clk_i) begin
    room_q  <= &room;
    error_o <= (ends && !loaded) || (scan && in_tlast_i && begun_words != whole_words);
    if (scan) beat_q <= beat_q + 1'b1;
    if (in_tvalid_i && in_tready_o && in_tlast_i) draining_q <= 1'b1;
    if (rst_i || ends) begin
      beat_q <= '0;
      draining_q <= 1'b0;
    end
  end

  logic [Groups*PortBits-1:0] probe_index;
  logic [Groups*Probes-1:0] probe_valid, probe_bit;
  logic [Groups*32-1:0] positions;

  for (genvar group = 0; group < Groups; group++) begin : g_group
    logic [BeatBits-1:0] hit_beat;
    logic [LaneBits-1:0] hit_lane;

    bloom_group #(
        .Lanes   (GroupLanes),
        .BeatBits(BeatBits)
    ) u_group (
        .clk_i,
        .rst_i,
        .words_i      (in_tdata_i[group*GroupLanes*32+:GroupLanes*32]),
        .lanes_i      (loaded ? whole_words[group*GroupLanes+:GroupLanes] : GroupLanes'(0)),
        .valid_i      (scan),
        .beat_i       (beat_q),
        .flush_i      (draining_q),
        .room_o       (room[group]),
        .probe_index_o(probe_index[group*PortBits+:PortBits]),
        .probe_valid_o(probe_valid[group*Probes+:Probes]),
        .probe_bit_i  (probe_bit[group*Probes+:Probes]),
        .run_i        (run_q),
        .hit_word_o   ({hit_beat, hit_lane}),
        .hit_o        (hits[group]),
        .busy_o       (busy[group])
    );
    assign positions[group*32+:32] = {2'b00, hit_beat, $clog2(Groups)'(group), hit_lane};
  end

  for (genvar copy = 0; copy < Groups / 2; copy++) begin : g_copy
    bloom_filter #(
        .Probes(Probes)
    ) u_filter (
        .clk_i,
        .load_i     (load),
        .load_row_i (load_row),
        .load_data_i(load_data),
        .index_i    (probe_index[copy*2*PortBits+:2*PortBits]),
        .valid_i    (probe_valid[copy*2*Probes+:2*Probes]),
        .bit_o      (probe_bit[copy*2*Probes+:2*Probes])
    );
  end

  // Output: the groups run only while the queue can take every hit that is on its way.
  logic [Groups*32-1:0] queued_positions;
  logic [Groups-1:0] queued_hits;
  logic [$clog2(HitDepth):0] queued;
  logic queued_last, queued_valid, queued_ready;

  always_ff @(posedge clk_i) run_q <= 32'(queued) < HitDepth - bloom_pkg::ConfirmLatency - 2;

  fifo #(
      .Width(Groups * 33 + 1),
      .Depth(HitDepth)
  ) u_hits (
      .clk_i,
      .rst_i,
      .in_data_i  ({ends, hits, positions}),
      .in_push_i  (ends || hits != '0),
      .level_o    (queued),
      .out_data_o ({queued_last, queued_hits, queued_positions}),
      .out_valid_o(queued_valid),
      .out_ready_i(queued_ready)
  );

  lane_compactor #(
      .Lanes(Groups)
  ) u_compactor (
      .in_data_i (queued_positions),
      .in_lanes_i(queued_hits),
      .in_last_i (queued_last),
      .in_valid_i(queued_valid),
      .in_ready_o(queued_ready),
      .*
  );
endmodule

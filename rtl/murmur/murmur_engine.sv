// MurmurHash2 of batches of keys of any length. The payload is whole rounds of 32-bit tokens, one for each of
// 3 * Lanes slots; a slot's tokens spell out its keys one after another (see murmur_lane). The reply is the hashes,
// in the order of the keys' last tokens. One beat a clock. A payload that is not whole rounds raises `error_o`.
module murmur_engine #(
    parameter int Lanes = 4  // 2, 4, 8 or 16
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

    output logic [Lanes*32-1:0] out_tdata_o,
    output logic [ Lanes*4-1:0] out_tkeep_o,
    output logic                out_tlast_o,
    output logic                out_tvalid_o,
    input  logic                out_tready_i,

    input  logic [ 9:0] reg_index_i,
    input  logic        reg_write_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o
);
  localparam int BeatsInRound = 3;
  localparam int StepAt = 6;  // the lane's latencies
  localparam int Latency = 13;

  logic unused;
  assign unused = ^{reg_write_i, reg_wdata_i, args_i, in_tkeep_i};

  always_comb begin
    case (32'(reg_index_i))
      murmur_map_pkg::RegIdentity: reg_rdata_o = murmur_map_pkg::Identity;
      murmur_map_pkg::RegLanes: reg_rdata_o = Lanes;
      murmur_map_pkg::RegSlots: reg_rdata_o = Lanes * BeatsInRound;
      default: reg_rdata_o = '0;
    endcase
  end

  logic [BeatsInRound-1:0] beat_q;  // one-hot place in the round
  logic first_round_q;
  logic resumable_q;  // the slots hold what a well-formed job left there
  logic [Latency-1:0] token_q, last_q;
  logic [StepAt-1:0] fresh_q;
  logic is_full, is_empty_job, resumes, malformed;

  assign is_full = in_tkeep_i[Lanes*4-1];
  assign is_empty_job = !in_tkeep_i[0] && first_round_q && beat_q[0];
  assign resumes = args_i[murmur_map_pkg::ArgResume*32];
  assign malformed = in_tlast_i && !is_empty_job && !(is_full && beat_q[BeatsInRound-1]);

  always_ff @(posedge clk_i) begin
    error_o <= 1'b0;
    if (in_tready_o) begin
      token_q <= {token_q[Latency-2:0], in_tvalid_i && is_full};
      last_q  <= {last_q[Latency-2:0], in_tvalid_i && in_tlast_i};
      fresh_q <= {fresh_q[StepAt-2:0], first_round_q && !(resumes && resumable_q)};
      if (in_tvalid_i) begin
        error_o <= malformed || (resumes && !resumable_q);
        beat_q  <= {beat_q[BeatsInRound-2:0], beat_q[BeatsInRound-1]};
        if (beat_q[BeatsInRound-1]) first_round_q <= 1'b0;
        if (in_tlast_i) begin
          beat_q <= BeatsInRound'(1);
          first_round_q <= 1'b1;
          if (!is_empty_job) resumable_q <= !malformed;
        end
      end
    end
    if (rst_i) begin
      token_q <= '0;
      last_q <= '0;
      fresh_q <= '0;  // a reset keeps it out of a slow shift-register LUT
      beat_q <= BeatsInRound'(1);
      first_round_q <= 1'b1;
      resumable_q <= 1'b0;
    end
  end

  logic [Lanes*32-1:0] hashes;
  logic [Lanes-1:0] done;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    murmur_lane u_lane (
        .clk_i,
        .advance_i(in_tready_o),
        .token_i  (in_tdata_i[lane*32+:32]),
        .step_i   (token_q[StepAt-1]),
        .fresh_i  (fresh_q[StepAt-1]),
        .seed_i   (args_i[murmur_map_pkg::ArgSeed*32+:32]),
        .hash_o   (hashes[lane*32+:32]),
        .done_o   (done[lane])
    );
  end

  lane_compactor #(
      .Lanes(Lanes)
  ) u_compactor (
      .in_data_i (hashes),
      .in_lanes_i(token_q[Latency-1] ? done : '0),
      .in_last_i (last_q[Latency-1]),
      .in_valid_i(token_q[Latency-1] || last_q[Latency-1]),
      .in_ready_o(in_tready_o),
      .*
  );
endmodule

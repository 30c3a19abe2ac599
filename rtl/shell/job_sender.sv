// Sends a job's packed reply, padded with zeros to a whole beat, then its trailer. Every beat is full, as XDMA's C2H
// channel wants, and a job with no reply still gets its trailer.
module job_sender #(
    parameter int Bytes = 16
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [    Bytes*8-1:0] in_data_i,
    input  logic [$clog2(Bytes):0] in_bytes_i,
    input  logic [      Bytes-1:0] in_keep_i,
    input  logic                   in_last_i,
    input  logic                   in_valid_i,
    output logic                   in_ready_o,

    output logic [Bytes*8-1:0] out_tdata_o,
    output logic               out_tlast_o,
    output logic               out_tvalid_o,
    input  logic               out_tready_i,

    input  logic                                  accepted_i,
    input  logic                                  received_i,
    input  logic [                          31:0] tag_i,
    input  logic [ shell_map_pkg::StatusBits-1:0] status_i,
    input  logic [shell_map_pkg::Counters*64-1:0] counters_i,
    output logic                                  closing_o,   // the counters must stand still
    output logic                                  finished_o   // for a clock, after the trailer
);
  localparam int TrailerBeats = shell_map_pkg::FrameBytes / Bytes;

  typedef enum logic [2:0] {
    Reply,
    AwaitInput,
    Settle,  // the counters run a clock behind
    Trailer,
    Finished
  } state_e;

  state_e state_q;
  logic [TrailerBeats-1:0] beat_q;  // one-hot
  logic [shell_map_pkg::FrameBytes*8-1:0] trailer;
  logic [31:0] length_q;
  logic advance;

  always_comb begin
    trailer = '0;
    trailer[shell_map_pkg::TrailerWordMagic*32+:32] = shell_map_pkg::TrailerMagic;
    trailer[shell_map_pkg::TrailerWordTag*32+:32] = tag_i;
    trailer[shell_map_pkg::TrailerWordLength*32+:32] = length_q;
    trailer[shell_map_pkg::TrailerWordStatus*32+:32] = 32'(status_i);
    trailer[shell_map_pkg::TrailerWordCounters*32+:shell_map_pkg::Counters*64] = counters_i;
  end

  assign advance = !out_tvalid_o || out_tready_i;
  assign in_ready_o = state_q == Reply && accepted_i && advance;
  assign closing_o = state_q == Settle || state_q == Trailer || state_q == Finished;
  assign finished_o = state_q == Finished;

  always_ff @(posedge clk_i) begin
    if (advance) out_tvalid_o <= 1'b0;
    case (state_q)
      Reply:
      if (in_valid_i && in_ready_o) begin
        out_tdata_o <= in_data_i;
        if (in_last_i) begin
          for (int i = 0; i < Bytes; i++) if (!in_keep_i[i]) out_tdata_o[i*8+:8] <= '0;
          state_q <= AwaitInput;
        end
        out_tlast_o <= 1'b0;
        out_tvalid_o <= in_keep_i[0];
        length_q <= length_q + 32'(in_bytes_i);
      end else if (received_i && !accepted_i) begin
        state_q <= AwaitInput;
      end
      AwaitInput: if (received_i) state_q <= Settle;
      Settle: state_q <= Trailer;
      Trailer:
      if (advance) begin
        out_tdata_o <= trailer[Bytes*8-1:0];
        for (int beat = 1; beat < TrailerBeats; beat++) begin
          if (beat_q[beat]) out_tdata_o <= trailer[beat*Bytes*8+:Bytes*8];
        end
        out_tlast_o <= beat_q[TrailerBeats-1];
        out_tvalid_o <= 1'b1;
        beat_q <= beat_q << 1;
        if (beat_q[TrailerBeats-1]) state_q <= Finished;
      end
      default: ;
    endcase
    if (rst_i || finished_o) begin
      state_q  <= Reply;
      beat_q   <= TrailerBeats'(1);
      length_q <= '0;
    end
    if (rst_i) out_tvalid_o <= 1'b0;
  end
endmodule

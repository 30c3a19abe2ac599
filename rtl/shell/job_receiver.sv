// Strips the header from a packed stream and hands the payload on as one packet; an empty payload is one null beat.
// A packet without a good header is dropped. One job at a time: the next header waits for `finished_i`.
module job_receiver #(
    parameter int Bytes = 16
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [$clog2(Bytes):0] in_bytes_i,
    input  logic [    Bytes*8-1:0] in_data_i,
    input  logic [      Bytes-1:0] in_keep_i,
    input  logic                   in_last_i,
    input  logic                   in_valid_i,
    output logic                   in_ready_o,

    output logic [Bytes-1:0] out_tkeep_o,  // of in_data_i, which goes on unchanged
    output logic             out_tlast_o,
    output logic             out_tvalid_o,
    input  logic             out_tready_i,

    output logic [shell_map_pkg::ArgWords*32-1:0] args_o,        // stable from the payload's first beat to finished_i
    output logic [                          31:0] tag_o,
    output logic                                  started_o,     // for a clock, with the header's first beat
    output logic                                  accepted_o,    // the header is good, so the engine will reply
    output logic                                  feeding_o,     // the engine has more payload to come
    output logic                                  received_o,    // the packet is over and the faults below are final
    output logic                                  bad_header_o,
    output logic                                  bad_length_o,
    input  logic                                  finished_i
);
  localparam int HeaderBeats = shell_map_pkg::FrameBytes / Bytes;

  typedef enum logic [2:0] {
    Header,
    Check,
    Payload,
    Empty,
    Drop,
    Measure,
    Received
  } state_e;

  state_e state_q;
  logic [HeaderBeats-1:0] beat_q;  // one-hot
  logic [shell_map_pkg::FrameBytes*8-1:0] header_q;
  logic [31:0] length_q, unused_reserved_word;
  logic ended_q, whole_q, good_header;

  assign args_o = header_q[shell_map_pkg::HeaderWordArgs*32+:shell_map_pkg::ArgWords*32];
  assign tag_o = header_q[shell_map_pkg::HeaderWordTag*32+:32];
  assign unused_reserved_word = header_q[(shell_map_pkg::HeaderWordArgs-1)*32+:32];
  assign good_header = whole_q && header_q[shell_map_pkg::HeaderWordMagic*32+:32] == shell_map_pkg::HeaderMagic;

  assign in_ready_o = state_q == Header || state_q == Drop || (state_q == Payload && out_tready_i);
  assign out_tvalid_o = state_q == Empty || (state_q == Payload && in_valid_i);
  assign out_tkeep_o = ended_q ? '0 : in_keep_i;
  assign out_tlast_o = ended_q || in_last_i;
  assign started_o = state_q == Header && in_valid_i && beat_q[0];
  assign feeding_o = state_q == Payload;
  assign received_o = state_q == Received;

  always_ff @(posedge clk_i) begin
    case (state_q)
      Header:
      if (in_valid_i) begin
        for (int beat = 0; beat < HeaderBeats; beat++) begin
          if (beat_q[beat]) header_q[beat*Bytes*8+:Bytes*8] <= in_data_i;
        end
        beat_q  <= beat_q << 1;
        ended_q <= in_last_i;
        whole_q <= beat_q[HeaderBeats-1] && in_bytes_i[$clog2(Bytes)];
        if (in_last_i || beat_q[HeaderBeats-1]) state_q <= Check;
      end
      Check: begin
        length_q     <= '0;
        accepted_o   <= good_header;
        bad_header_o <= !good_header;
        if (good_header) state_q <= ended_q ? Empty : Payload;
        else state_q <= ended_q ? Measure : Drop;
      end
      Payload:
      if (in_valid_i && out_tready_i) begin
        length_q <= length_q + 32'(in_bytes_i);
        if (in_last_i) state_q <= Measure;
      end
      Empty: if (out_tready_i) state_q <= Measure;
      Drop:  if (in_valid_i && in_last_i) state_q <= Measure;
      Measure: begin
        bad_length_o <= accepted_o && length_q != header_q[shell_map_pkg::HeaderWordLength*32+:32];
        state_q <= Received;
      end
      default: ;
    endcase
    if (rst_i || finished_i) begin
      state_q      <= Header;
      beat_q       <= HeaderBeats'(1);
      accepted_o   <= 1'b0;
      bad_header_o <= 1'b0;
      bad_length_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i) finish_follows_packet : assert (!finished_i || received_o);
`endif
endmodule

// From the engine to XDMA's C2H stream: sets the stream's width, repacks partial beats, and adds the trailer.
module shell_egress #(
    parameter int StreamBytes = 16,
    parameter int EngineBytes = 16
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [EngineBytes*8-1:0] engine_tdata_i,
    input  logic [  EngineBytes-1:0] engine_tkeep_i,
    input  logic                     engine_tlast_i,
    input  logic                     engine_tvalid_i,
    output logic                     engine_tready_o,

    output logic [StreamBytes*8-1:0] c2h_tdata_o,
    output logic                     c2h_tlast_o,
    output logic                     c2h_tvalid_o,
    input  logic                     c2h_tready_i,

    // See job_sender.
    input  logic                                  accepted_i,
    input  logic                                  received_i,
    input  logic [                          31:0] tag_i,
    input  logic [ shell_map_pkg::StatusBits-1:0] status_i,
    input  logic [shell_map_pkg::Counters*64-1:0] counters_i,
    output logic                                  gap_o,
    output logic                                  closing_o,
    output logic                                  finished_o
);
  localparam int Bytes = EngineBytes < StreamBytes ? EngineBytes : StreamBytes;

  logic [Bytes*8-1:0] narrow_data, raw_data;
  logic [Bytes-1:0] narrow_keep, raw_keep;
  logic narrow_last, narrow_valid, narrow_ready, raw_last, raw_valid, raw_ready;

  axis_splitter #(
      .InBytes (EngineBytes),
      .OutBytes(Bytes)
  ) u_splitter (
      .clk_i,
      .rst_i,
      .in_tdata_i  (engine_tdata_i),
      .in_tkeep_i  (engine_tkeep_i),
      .in_tlast_i  (engine_tlast_i),
      .in_tvalid_i (engine_tvalid_i),
      .in_tready_o (engine_tready_o),
      .out_tdata_o (narrow_data),
      .out_tkeep_o (narrow_keep),
      .out_tlast_o (narrow_last),
      .out_tvalid_o(narrow_valid),
      .out_tready_i(narrow_ready)
  );

  skid_buffer #(
      .Width(Bytes * 9 + 1)
  ) u_skid (
      .clk_i,
      .rst_i,
      .in_data_i  ({narrow_last, narrow_keep, narrow_data}),
      .in_valid_i (narrow_valid),
      .in_ready_o (narrow_ready),
      .out_data_o ({raw_last, raw_keep, raw_data}),
      .out_valid_o(raw_valid),
      .out_ready_i(raw_ready)
  );

  logic [StreamBytes*8-1:0] packed_data;
  logic [StreamBytes-1:0] packed_keep;
  logic [$clog2(StreamBytes):0] packed_bytes;
  logic packed_last, packed_valid, packed_ready, packer_gap, engine_gap_q;

  axis_packer #(
      .InBytes (Bytes),
      .OutBytes(StreamBytes)
  ) u_packer (
      .clk_i,
      .rst_i,
      .in_tdata_i (raw_data),
      .in_tkeep_i (raw_keep),
      .in_tlast_i (raw_last),
      .in_tvalid_i(raw_valid),
      .in_tready_o(raw_ready),
      .gap_o      (packer_gap),
      .out_data_o (packed_data),
      .out_keep_o (packed_keep),
      .out_bytes_o(packed_bytes),
      .out_last_o (packed_last),
      .out_valid_o(packed_valid),
      .out_ready_i(packed_ready)
  );

  // The splitter drops what lies beyond a gap, so the packer cannot see those.
  always_ff @(posedge clk_i) begin
    engine_gap_q <= EngineBytes > Bytes && !rst_i && engine_tvalid_i && (engine_tkeep_i >> 1 & ~engine_tkeep_i) != '0;
  end
  assign gap_o = packer_gap || engine_gap_q;

  job_sender #(
      .Bytes(StreamBytes)
  ) u_sender (
      .in_data_i   (packed_data),
      .in_keep_i   (packed_keep),
      .in_bytes_i  (packed_bytes),
      .in_last_i   (packed_last),
      .in_valid_i  (packed_valid),
      .in_ready_o  (packed_ready),
      .out_tdata_o (c2h_tdata_o),
      .out_tlast_o (c2h_tlast_o),
      .out_tvalid_o(c2h_tvalid_o),
      .out_tready_i(c2h_tready_i),
      .*
  );

`ifndef SYNTHESIS
  logic [EngineBytes*9:0] offered_q;
  logic waiting_q;

  always_ff @(posedge clk_i) begin
    waiting_q <= !rst_i && engine_tvalid_i && !engine_tready_o;
    offered_q <= {engine_tlast_i, engine_tkeep_i, engine_tdata_i};
    if (!rst_i && waiting_q) begin
      engine_holds_tvalid_until_tready : assert (engine_tvalid_i);
      engine_holds_beat_until_tready : assert (offered_q == {engine_tlast_i, engine_tkeep_i, engine_tdata_i});
    end
  end
`endif
endmodule

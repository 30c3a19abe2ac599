// From XDMA's H2C stream to the engine: repacks partial beats, strips the header, and sets the engine's width.
// The engine sees full beats but for the last.
module shell_ingress #(
    parameter int StreamBytes = 16,
    parameter int EngineBytes = 16
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [StreamBytes*8-1:0] h2c_tdata_i,
    input  logic [  StreamBytes-1:0] h2c_tkeep_i,
    input  logic                     h2c_tlast_i,
    input  logic                     h2c_tvalid_i,
    output logic                     h2c_tready_o,

    output logic [EngineBytes*8-1:0] engine_tdata_o,
    output logic [  EngineBytes-1:0] engine_tkeep_o,
    output logic                     engine_tlast_o,
    output logic                     engine_tvalid_o,
    input  logic                     engine_tready_i,

    // See job_receiver.
    output logic [shell_map_pkg::ArgWords*32-1:0] args_o,
    output logic [                          31:0] tag_o,
    output logic                                  started_o,
    output logic                                  accepted_o,
    output logic                                  feeding_o,
    output logic                                  received_o,
    output logic                                  bad_header_o,
    output logic                                  bad_length_o,
    output logic                                  gap_o,
    input  logic                                  finished_i
);
  localparam int Bytes = EngineBytes > StreamBytes ? EngineBytes : StreamBytes;

  logic [StreamBytes*8-1:0] raw_data;
  logic [  StreamBytes-1:0] raw_keep;
  logic raw_last, raw_valid, raw_ready;

  skid_buffer #(
      .Width(StreamBytes * 9 + 1)
  ) u_skid (
      .clk_i,
      .rst_i,
      .in_data_i  ({h2c_tlast_i, h2c_tkeep_i, h2c_tdata_i}),
      .in_valid_i (h2c_tvalid_i),
      .in_ready_o (h2c_tready_o),
      .out_data_o ({raw_last, raw_keep, raw_data}),
      .out_valid_o(raw_valid),
      .out_ready_i(raw_ready)
  );

  logic [Bytes*8-1:0] packed_data;
  logic [Bytes-1:0] packed_keep;
  logic [$clog2(Bytes):0] packed_bytes;
  logic packed_last, packed_valid, packed_ready;

  axis_packer #(
      .InBytes (StreamBytes),
      .OutBytes(Bytes)
  ) u_packer (
      .clk_i,
      .rst_i,
      .in_tdata_i (raw_data),
      .in_tkeep_i (raw_keep),
      .in_tlast_i (raw_last),
      .in_tvalid_i(raw_valid),
      .in_tready_o(raw_ready),
      .gap_o,
      .out_data_o (packed_data),
      .out_keep_o (packed_keep),
      .out_bytes_o(packed_bytes),
      .out_last_o (packed_last),
      .out_valid_o(packed_valid),
      .out_ready_i(packed_ready)
  );

  logic [Bytes-1:0] payload_keep;
  logic payload_last, payload_valid, payload_ready;

  job_receiver #(
      .Bytes(Bytes)
  ) u_receiver (
      .in_data_i   (packed_data),
      .in_keep_i   (packed_keep),
      .in_bytes_i  (packed_bytes),
      .in_last_i   (packed_last),
      .in_valid_i  (packed_valid),
      .in_ready_o  (packed_ready),
      .out_tkeep_o (payload_keep),
      .out_tlast_o (payload_last),
      .out_tvalid_o(payload_valid),
      .out_tready_i(payload_ready),
      .*
  );

  axis_splitter #(
      .InBytes (Bytes),
      .OutBytes(EngineBytes)
  ) u_splitter (
      .clk_i,
      .rst_i,
      .in_tdata_i  (packed_data),
      .in_tkeep_i  (payload_keep),
      .in_tlast_i  (payload_last),
      .in_tvalid_i (payload_valid),
      .in_tready_o (payload_ready),
      .out_tdata_o (engine_tdata_o),
      .out_tkeep_o (engine_tkeep_o),
      .out_tlast_o (engine_tlast_o),
      .out_tvalid_o(engine_tvalid_o),
      .out_tready_i(engine_tready_i)
  );
endmodule

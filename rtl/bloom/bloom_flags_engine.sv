// The Bloom filter as the Vitis tutorial arranges it, to compare with: each lane makes both probes of every word in a
// copy of the filter of its own (16 BRAM36), and a byte comes back for each word. Registers and loading are
// bloom_engine's; the filter goes in at 4 bytes a clock.
module bloom_flags_engine #(
    parameter int Lanes = 8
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

    output logic [Lanes*8-1:0] out_tdata_o,
    output logic [  Lanes-1:0] out_tkeep_o,
    output logic               out_tlast_o,
    output logic               out_tvalid_o,
    input  logic               out_tready_i,

    input  logic [ 9:0] reg_index_i,
    input  logic        reg_write_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o
);
  localparam int IndexBits = bloom_pkg::IndexBits;
  localparam int Latency = bloom_pkg::HashLatency + 3;

  logic [Latency*Lanes-1:0] lanes_q;
  logic [Latency-1:0] valid_q, last_q;
  logic [Lanes-1:0] lanes;
  logic [IndexBits-5:0] row_q;
  logic [31:0] row;
  logic [3:0] row_keep;
  logic unused, is_load, run, load_ready, row_last, row_valid, loaded_q;

  assign unused = ^{reg_write_i, reg_wdata_i, args_i};
  assign reg_rdata_o = 32'(reg_index_i) == bloom_map_pkg::RegIdentity ? bloom_map_pkg::FlagsIdentity :
      32'(reg_index_i) == bloom_map_pkg::RegLanes ? Lanes :
      32'(reg_index_i) == bloom_map_pkg::RegLoaded ? 32'(loaded_q) : '0;

  // The pipeline rests while it is empty, and while its output waits.
  assign is_load = args_i[bloom_map_pkg::ArgLoad*32];
  assign run = (in_tvalid_i || valid_q != '0) && (!out_tvalid_o || out_tready_i);
  assign in_tready_o = is_load ? load_ready : run;
  assign out_tvalid_o = valid_q[Latency-1];
  assign out_tlast_o = last_q[Latency-1];
  assign out_tkeep_o = lanes_q[(Latency-1)*Lanes+:Lanes];

  axis_splitter #(
      .InBytes (Lanes * 4),
      .OutBytes(4)
  ) u_rows (
      .in_tvalid_i (in_tvalid_i && is_load),
      .in_tready_o (load_ready),
      .out_tdata_o (row),
      .out_tkeep_o (row_keep),
      .out_tlast_o (row_last),
      .out_tvalid_o(row_valid),
      .out_tready_i(1'b1),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (run) begin
      valid_q <= {valid_q[Latency-2:0], is_load ? row_valid && row_last : in_tvalid_i};
      last_q  <= {last_q[Latency-2:0], in_tlast_i};
      lanes_q <= {lanes_q[(Latency-1)*Lanes-1:0], is_load ? Lanes'(0) : lanes};
    end
    if (row_valid) begin
      row_q <= row_last ? '0 : row_q + {{(IndexBits - 5) {1'b0}}, !row_q[IndexBits-5]};
      loaded_q <= row_last && &row_keep && 32'(row_q) == (1 << (IndexBits - 5)) - 1;
    end
    error_o <= out_tvalid_o && !loaded_q;
    if (rst_i) {valid_q, row_q, loaded_q} <= '0;
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic [31:0] rows[1<<(IndexBits-5)];
    logic [IndexBits-1:0] first, step, first_q, second_q;
    logic [IndexBits-6:0] shared_row;
    logic [31:0] first_row_q2, second_row_q2;
    logic [4:0] first_q2, second_q2;
    logic flag_q3, unused_bits;

    assign unused_bits = ^{in_tdata_i[lane*32+:8], in_tkeep_i[lane*4+:3]};
    assign lanes[lane] = in_tkeep_i[lane*4+3];
    assign out_tdata_o[lane*8+:8] = 8'(flag_q3);

    bloom_hash #(
        .Seed(bloom_pkg::FirstSeed)
    ) u_first (
        .clk_i,
        .enable_i(run),
        .id_i    (in_tdata_i[lane*32+8+:24]),
        .index_o (first)
    );
    bloom_hash #(
        .Seed(bloom_pkg::SecondSeed)
    ) u_step (
        .clk_i,
        .enable_i(run),
        .id_i    (in_tdata_i[lane*32+8+:24]),
        .index_o (step)
    );

    // Loading shares the first probe's port.
    assign shared_row = row_valid ? row_q[IndexBits-6:0] : first_q[IndexBits-1:5];
    always_ff @(posedge clk_i) begin
      if (run) begin
        if (row_valid) rows[shared_row] <= row;
        first_row_q2 <= rows[shared_row];
        second_row_q2 <= rows[second_q[IndexBits-1:5]];
        first_q <= first;
        second_q <= first + step;
        first_q2 <= first_q[4:0];
        second_q2 <= second_q[4:0];
        flag_q3 <= first_row_q2[first_q2] && second_row_q2[second_q2];
      end
    end
  end
endmodule

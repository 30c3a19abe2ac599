// Turns a load job's payload into writes of the filter's rows, one a clock, and checks that it is one whole filter.
module bloom_loader #(
    parameter int InBytes = 16
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [InBytes*8-1:0] in_tdata_i,
    input  logic [  InBytes-1:0] in_tkeep_i,
    input  logic                 in_tlast_i,
    input  logic                 in_tvalid_i,
    output logic                 in_tready_o,

    output logic                           write_o,
    output logic [ bloom_pkg::RowBits-1:0] row_o,
    output logic [bloom_pkg::RowWidth-1:0] data_o,

    output logic loaded_o  // the last load was whole, and none has begun since
);
  localparam int RowBytes = bloom_pkg::RowWidth / 8;

  logic [RowBytes-2:0] unused_keep;  // it is contiguous, so its top bit says that a row is whole
  logic whole, last, overran_q;

  axis_splitter #(
      .InBytes (InBytes),
      .OutBytes(RowBytes)
  ) u_rows (
      .out_tdata_o (data_o),
      .out_tkeep_o ({whole, unused_keep}),
      .out_tlast_o (last),
      .out_tvalid_o(write_o),
      .out_tready_i(1'b1),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (write_o) begin
      row_o <= row_o + 1'b1;
      if (&row_o) overran_q <= 1'b1;
      loaded_o <= last && &row_o && whole && !overran_q;
    end
    if (rst_i || (write_o && last)) begin
      row_o <= '0;
      overran_q <= 1'b0;
    end
    if (rst_i) loaded_o <= 1'b0;
  end
endmodule

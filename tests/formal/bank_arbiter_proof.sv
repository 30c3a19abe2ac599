// sources: rtl/bloom/bloom_pkg.sv rtl/bloom/bloom_arbiter.sv rtl/bloom/bloom_filter.sv rtl/common/delay_line.sv
// depth: 7 from any state
// plant: s/bank_difference == '0 && row_difference != '0/bank_difference == '0 \&\& row_difference > 1/
//
// The arbiter's verdict agrees with the filter's own choice of rows. On clock 0 a row is loaded; on clock 2 five probes
// share port 1. Nothing is reset and no other input is held, so this covers every state of the filter.
module bank_arbiter_proof (
    input logic                                clk_i,
    input logic [      bloom_pkg::RowBits-1:0] load_row_i,
    input logic [     bloom_pkg::RowWidth-1:0] load_data_i,
    input logic [10*bloom_pkg::IndexField-1:0] index_i,
    input logic [                         9:0] valid_i
);
  localparam int Probes = 5;
  localparam int Field = bloom_pkg::IndexField;
  localparam int RowBits = bloom_pkg::RowBits;
  localparam int ColumnBits = bloom_pkg::BankBits + bloom_pkg::BitBits;

  logic [2:0] clock_q = '0;
  logic [Probes-1:0] served, unused_bits, bits, watched_q, wanted_q, lost;
  logic [RowBits-1:0] row_q;
  logic [bloom_pkg::RowWidth-1:0] data_q;
  logic [Probes*Field-1:0] index;
  logic [Probes-1:0] valid;

  assign index = index_i[Probes*Field+:Probes*Field];
  assign valid = valid_i[Probes+:Probes];

  bloom_filter u_filter (
      .load_i(clock_q == 0),
      .bit_o ({bits, unused_bits}),
      .*
  );
  bloom_arbiter u_arbiter (
      .index_i (index),
      .valid_i (valid),
      .served_o(served)
  );

  always_ff @(posedge clk_i) begin
    if (clock_q != 7) clock_q <= clock_q + 1'b1;
    if (clock_q == 0) {row_q, data_q} <= {load_row_i, load_data_i};
    for (int i = 0; i < Probes; i++) begin
      if (clock_q == 2) begin
        watched_q[i] <= valid[i] && served[i] && index[i*Field+ColumnBits+:RowBits] == row_q;
        wanted_q[i]  <= data_q[index[i*Field+:ColumnBits]];
      end
    end
  end

  always_comb begin
    lost = '0;
    for (int i = 0; i < Probes; i++) begin
      for (int lower = 0; lower < i; lower++) begin
        lost[i] = lost[i] || (valid[lower] &&
            index[i*Field+bloom_pkg::BitBits+:bloom_pkg::BankBits] ==
            index[lower*Field+bloom_pkg::BitBits+:bloom_pkg::BankBits] &&
            index[i*Field+ColumnBits+:RowBits] != index[lower*Field+ColumnBits+:RowBits]);
      end
    end
    if (clock_q == 0) begin
      confirm_probe_never_starves : assert (served[0]);
      none_loses_without_cause : assert ((served | lost) == '1);
    end
    if (32'(clock_q) == 2 + bloom_pkg::FilterLatency) begin
      served_probes_read_their_own_bit : assert (((bits ^ wanted_q) & watched_q) == '0);
    end
    some_win_and_some_lose : cover (valid == '1 && served == 5'b10101);
  end
endmodule

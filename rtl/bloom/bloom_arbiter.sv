// Says which of the probes on one filter port get their answer. Each bank reads the row of its lowest valid probe, so
// a probe is served unless a lower one wants another row of its bank. Probe 0 is always served. Combinational.
module bloom_arbiter #(
    parameter int Probes = 5
) (
    input  logic [Probes*bloom_pkg::IndexField-1:0] index_i,
    input  logic [                      Probes-1:0] valid_i,
    output logic [                      Probes-1:0] served_o
);
  localparam int IndexBits = bloom_pkg::IndexBits;
  localparam int IndexField = bloom_pkg::IndexField;

  assign served_o[0] = 1'b1;

  for (genvar probe = 1; probe < Probes; probe++) begin : g_probe
    logic [probe-1:0] clashes;

    for (genvar lower = 0; lower < probe; lower++) begin : g_lower
      logic [bloom_pkg::RowBits-1:0] row_difference;
      logic [bloom_pkg::BankBits-1:0] bank_difference;
      logic [bloom_pkg::BitBits-1:0] unused_bit_difference;

      assign {row_difference, bank_difference, unused_bit_difference} =
          index_i[probe*IndexField+:IndexBits] ^ index_i[lower*IndexField+:IndexBits];
      assign clashes[lower] = bank_difference == '0 && row_difference != '0;
    end
    assign served_o[probe] = (clashes & valid_i[probe-1:0]) == '0;
  end

  logic unused;
  assign unused = ^{valid_i[Probes-1], index_i};
endmodule

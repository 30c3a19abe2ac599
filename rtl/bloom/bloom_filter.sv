// One copy of the filter, as 32 dual-port banks (16 BRAM36 in all). Each of the two ports takes Probes indexes a clock
// and never stalls. A probe's bit follows four clocks later, and is right if bloom_arbiter says that it was served.
// A load writes one row of all banks through port 0, whose probes must be idle.
module bloom_filter #(
    parameter int Probes = 5
) (
    input logic clk_i,

    input logic                           load_i,
    input logic [ bloom_pkg::RowBits-1:0] load_row_i,
    input logic [bloom_pkg::RowWidth-1:0] load_data_i,

    input  logic [2*Probes*bloom_pkg::IndexField-1:0] index_i,
    input  logic [                      2*Probes-1:0] valid_i,
    output logic [                      2*Probes-1:0] bit_o
);
  localparam int IndexField = bloom_pkg::IndexField;
  localparam int RowBits = bloom_pkg::RowBits;
  localparam int BankBits = bloom_pkg::BankBits;
  localparam int BitBits = bloom_pkg::BitBits;
  localparam int Banks = bloom_pkg::Banks;
  localparam int BankWidth = bloom_pkg::BankWidth;
  localparam int ColumnBits = BankBits + BitBits;

  logic write_q;
  logic [bloom_pkg::RowWidth-1:0] write_data_q;

  always_ff @(posedge clk_i) begin
    write_q <= load_i;
    if (load_i) write_data_q <= load_data_i;
  end

  for (genvar port = 0; port < 2; port++) begin : g_port
    (* mem2reg *) logic [RowBits-1:0] row_q[Banks];
    logic [bloom_pkg::RowWidth-1:0] read_q, read_q2;  // the block RAMs' latches and their output registers

    always_ff @(posedge clk_i) begin
      // The last write to a bank wins, so go from the highest probe down.
      for (int probe = (port + 1) * Probes - 1; probe >= port * Probes; probe--) begin
        if (valid_i[probe]) begin
          row_q[index_i[probe*IndexField+BitBits+:BankBits]] <= index_i[probe*IndexField+ColumnBits+:RowBits];
        end
      end
      if (port == 0 && load_i) for (int bank = 0; bank < Banks; bank++) row_q[bank] <= load_row_i;
      read_q2 <= read_q;
    end

    for (genvar probe = port * Probes; probe < (port + 1) * Probes; probe++) begin : g_probe
      logic [ColumnBits-1:0] column;

      delay_line #(
          .Width(ColumnBits),
          .Depth(bloom_pkg::FilterLatency - 1)
      ) u_column (
          .clk_i,
          .enable_i(1'b1),
          .data_i  (index_i[probe*IndexField+:ColumnBits]),
          .data_o  (column)
      );
      always_ff @(posedge clk_i) bit_o[probe] <= read_q2[column];
    end
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    logic [BankWidth-1:0] rows[1<<RowBits];

    always_ff @(posedge clk_i) begin
      if (write_q) rows[g_port[0].row_q[bank]] <= write_data_q[bank*BankWidth+:BankWidth];
      g_port[0].read_q[bank*BankWidth+:BankWidth] <= rows[g_port[0].row_q[bank]];
      g_port[1].read_q[bank*BankWidth+:BankWidth] <= rows[g_port[1].row_q[bank]];
    end
  end
endmodule

// Two banks of C, in block RAM. The array adds into one, a row of Columns sums a clock, while the other is drained.
// A row's sums come three clocks after its `row_i`, and the same row may come again after five.
module gemm_banks #(
    parameter int Columns = 4,
    parameter int SumBits = 19,
    parameter int Depth = 1024,
    localparam int AddressBits = $clog2(Depth)
) (
    input logic clk_i,
    input logic rst_i,

    input  gemm_pkg::row_t                       row_i,
    input  logic                                 row_valid_i,
    input  logic           [Columns*SumBits-1:0] sums_i,
    output logic                                 filled_o,     // a block is whole; the banks take turns, from 0

    input  logic                   read_i,
    input  logic                   read_bank_i,     // steady until the data has come
    input  logic [AddressBits-1:0] read_address_i,
    output logic [ Columns*32-1:0] read_data_o      // three clocks later
);
  // Index n of each of these is n + 1 clocks behind `row_i`.
  logic [4:0] valid_q, bank_q, ends_q;
  logic [3:0] fresh_q;
  logic [AddressBits-1:0] address_q, write_address;
  logic [Columns*SumBits-1:0] sums_q;
  logic [Columns*32-1:0] totals_q;
  logic filling_q;

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[3:0], row_valid_i};
    bank_q  <= {bank_q[3:0], filling_q};
    ends_q  <= {ends_q[3:0], row_i.ends_block};
    fresh_q <= {fresh_q[2:0], row_i.in_first_step};
    if (valid_q[2]) sums_q <= sums_i;
    if (row_valid_i) address_q <= row_i.starts_step ? '0 : address_q + 1'b1;
    if (row_valid_i && row_i.ends_block) filling_q <= !filling_q;
    if (rst_i) begin
      // A reset keeps these two out of shift-register LUTs, which are too slow to steer an adder.
      bank_q <= '0;
      fresh_q <= '0;
      valid_q <= '0;
      filling_q <= 1'b0;
    end
  end

  assign filled_o = valid_q[4] && ends_q[4];

  delay_line #(
      .Width(AddressBits),
      .Depth(4)
  ) u_write_address (
      .clk_i,
      .enable_i(1'b1),
      .data_i  (address_q),
      .data_o  (write_address)
  );

  for (genvar bank = 0; bank < 2; bank++) begin : g_bank
    (* no_rw_check *) logic [Columns*32-1:0] rows[Depth];
    logic [Columns*32-1:0] row_q, row_q2;
    logic [AddressBits-1:0] read_address_q;
    logic drained, reads_q, reads_q2;

    assign drained = read_i && read_bank_i == 1'(bank);

    always_ff @(posedge clk_i) begin
      if (reads_q2) row_q2 <= row_q;
      if (reads_q) row_q <= rows[read_address_q];
      if (valid_q[4] && bank_q[4] == 1'(bank)) rows[write_address] <= totals_q;
      reads_q2 <= reads_q;
      reads_q <= drained || valid_q[0] && bank_q[0] == 1'(bank);
      read_address_q <= drained ? read_address_i : address_q;
    end

`ifndef SYNTHESIS
    always_ff @(posedge clk_i) if (!rst_i) one_reader : assert (!(drained && valid_q[0] && bank_q[0] == 1'(bank)));
`endif
  end

  for (genvar column = 0; column < Columns; column++) begin : g_column
    logic [31:0] so_far;

    assign so_far = fresh_q[3] ? '0 : bank_q[3] ? g_bank[1].row_q2[column*32+:32] : g_bank[0].row_q2[column*32+:32];
    always_ff @(posedge clk_i) totals_q[column*32+:32] <= so_far + 32'($signed(sums_q[column*SumBits+:SumBits]));
  end

  assign read_data_o = read_bank_i ? g_bank[1].row_q2 : g_bank[0].row_q2;
endmodule

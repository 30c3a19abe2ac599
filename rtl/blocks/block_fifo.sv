// A FIFO of DEPTH words and an output register, with valid/ready on both sides. A word takes two clocks to pass, and
// the rate is one a clock. The read is clocked, so a large one takes block RAM.
module block_fifo #(
    parameter int WIDTH = 32,
    parameter int DEPTH = 512
) (
    input logic clk_i,
    input logic rst_i,

    input  logic             valid_i,
    output logic             ready_o,
    input  logic [WIDTH-1:0] data_i,

    output logic             valid_o,
    input  logic             ready_i,
    output logic [WIDTH-1:0] data_o
);
  localparam int AddressBits = $clog2(DEPTH);

  if (DEPTH < 2 || 2 ** AddressBits != DEPTH) begin : g_bad_depth
    $error("DEPTH must be a power of two, and at least 2");
  end

  logic [WIDTH-1:0] words_q[DEPTH];
  // The extra bit tells full from empty.
  logic [AddressBits:0] write_q, read_q;
  logic push, pop;

  assign ready_o = (write_q ^ read_q) != {1'b1, AddressBits'(0)};
  assign push = valid_i && ready_o;
  assign pop = write_q != read_q && (!valid_o || ready_i);

  always_ff @(posedge clk_i) begin
    if (push) words_q[write_q[AddressBits-1:0]] <= data_i;
    if (pop) data_o <= words_q[read_q[AddressBits-1:0]];
  end

  always_ff @(posedge clk_i) begin
    if (push) write_q <= write_q + 1'b1;
    if (pop) read_q <= read_q + 1'b1;
    valid_o <= pop || (valid_o && !ready_i);
    if (rst_i) {write_q, read_q, valid_o} <= '0;
  end
endmodule

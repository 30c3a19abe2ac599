// A queue in block RAM whose reader knows from elsewhere that an item is there.
// An item shows two clocks after its pop, and zeros show otherwise. `room_o` promises room for two more pushes.
module gemm_queue #(
    parameter int Width = 32,
    parameter int Depth = 512  // a power of two
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [Width-1:0] data_i,
    input  logic             push_i,
    output logic             room_o,

    input  logic             pop_i,
    output logic [Width-1:0] data_o
);
  localparam int AddressBits = $clog2(Depth);

  (* no_rw_check *) logic [Width-1:0] items[Depth];
  logic [Width-1:0] item_q;
  logic [AddressBits-1:0] write_q, read_q, level;
  logic popped_q;

  assign level = write_q - read_q;

  always_ff @(posedge clk_i) begin
    data_o <= popped_q ? item_q : '0;
    if (pop_i) item_q <= items[read_q];
    if (push_i) items[write_q] <= data_i;
  end

  always_ff @(posedge clk_i) begin
    popped_q <= pop_i;
    room_o   <= level < AddressBits'(Depth - 4);
    if (push_i) write_q <= write_q + 1'b1;
    if (pop_i) read_q <= read_q + 1'b1;
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      no_overflow : assert (!(push_i && level == '1));
      no_underflow : assert (!(pop_i && level == '0));
    end
  end
`endif
endmodule

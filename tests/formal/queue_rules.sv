// What any queue owes: what goes in comes out, once and in order, at most Latency clocks after it could.
module queue_rules #(
    parameter int Width = 2,
    parameter int Room = 2,
    parameter int Latency = 1  // 1 or 2
) (
    input logic clk_i,
    input logic rst_i,

    input logic [Width-1:0] in_data_i,
    input logic             push_i,
    input logic [Width-1:0] out_data_i,
    input logic             out_valid_i,
    input logic             out_ready_i,

    output logic [$clog2(Room+2)-1:0] count_o
);
  localparam int CountBits = $clog2(Room + 2);

  logic [Room*Width-1:0] items_q;
  logic [CountBits-1:0] left;
  logic pop, due_q, was_full_q;

  assign pop  = out_valid_i && out_ready_i;
  assign left = count_o - CountBits'(pop);

  always_ff @(posedge clk_i) begin
    if (pop) items_q <= items_q >> Width;
    for (int i = 0; i < Room; i++) if (push_i && left == CountBits'(i)) items_q[i*Width+:Width] <= in_data_i;
    count_o <= rst_i ? '0 : left + CountBits'(push_i);
    due_q <= !rst_i && (left != '0 || (Latency == 1 && push_i));
    was_full_q <= !rst_i && (was_full_q || count_o == CountBits'(Room));
  end

  always_comb begin
    if (!rst_i) begin
      never_overfull : assert (count_o <= CountBits'(Room));
      nothing_doubled : assert (!out_valid_i || count_o != '0);
      in_order : assert (!out_valid_i || out_data_i == items_q[Width-1:0]);
      nothing_lost_or_starved : assert (out_valid_i || !due_q);
      fills_and_drains : cover (was_full_q && count_o == '0);
    end
  end
endmodule

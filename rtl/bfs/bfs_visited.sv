// A bit for each node, in block RAM: tests and sets one a clock, and passes on the nodes that it had not seen.
// Latency 3, with no stall. `clear_i` instead zeroes the 32 bits around `node_i`.
module bfs_visited #(
    parameter int NodeBits = 21
) (
    input logic clk_i,
    input logic rst_i,

    input logic [NodeBits-1:0] node_i,
    input logic                test_i,
    input logic                clear_i,

    output logic [NodeBits-1:0] node_o,
    output logic                fresh_o,
    output logic                busy_o
);
  logic [31:0] words[1<<(NodeBits-5)];
  logic [31:0] read_q, read_q2, written_q3, written_q4, seen, updated;
  logic [NodeBits-1:0] node_q, node_q2;
  logic test_q, test_q2, clear_q, clear_q2, writes, after_one_q2, after_two_q, after_two_q2;

  // The two writes that were under way when a word was read overtake it.
  assign seen = after_one_q2 ? written_q3 : after_two_q2 ? written_q4 : read_q2;
  assign updated = clear_q2 ? '0 : seen | 32'(1) << node_q2[4:0];
  assign writes = test_q2 || clear_q2;
  assign busy_o = test_q || test_q2 || fresh_o;

  always_ff @(posedge clk_i) begin
    read_q <= words[node_i[NodeBits-1:5]];
    if (writes) words[node_q2[NodeBits-1:5]] <= updated;
  end

  always_ff @(posedge clk_i) begin
    {node_q, test_q, clear_q} <= {node_i, test_i, clear_i};
    {node_q2, test_q2, clear_q2} <= {node_q, test_q, clear_q};
    read_q2 <= read_q;
    after_one_q2 <= writes && node_q[NodeBits-1:5] == node_q2[NodeBits-1:5];
    after_two_q <= writes && node_i[NodeBits-1:5] == node_q2[NodeBits-1:5];
    after_two_q2 <= after_two_q;
    written_q3 <= updated;
    written_q4 <= written_q3;
    node_o <= node_q2;
    fresh_o <= test_q2 && !seen[node_q2[4:0]];
    if (rst_i) {test_q, test_q2, fresh_o} <= '0;
  end
endmodule

// sources: rtl/shell/axil_slave.sv tests/formal/first_reset.sv
// depth: 16
// plant: s/ && !(arvalid_i && wrote_last_q)//
//
// Any master that keeps AXI's rules. Behind the slave, each register reads as its own index, two clocks late.
module axil_slave_proof (
    input logic        clk_i,
    input logic        rst_i,
    input logic [12:0] awaddr_i,
    input logic        awvalid_i,
    input logic [31:0] wdata_i,
    input logic        wvalid_i,
    input logic        bready_i,
    input logic [12:0] araddr_i,
    input logic        arvalid_i,
    input logic        rready_i
);
  localparam logic [3:0] LongestWait = 8;

  logic [31:0] rdata_o, wdata_o, rdata_i;
  logic [10:0] index_o, index_q, read_index_q;
  logic awready_o, wready_o, bvalid_o, arready_o, rvalid_o, write_o;

  first_reset u_reset (.*);
  axil_slave u_slave (.*);

  logic [12:0] awaddr_q, araddr_q;
  logic [31:0] wdata_q;
  logic [3:0] read_wait_q, write_wait_q;
  logic aw_held_q, w_held_q, ar_held_q, b_held_q, r_held_q, writing_q, reading_q, wrote_q, master_stalls;

  // A master that leaves a response waiting has only itself to blame, so those clocks do not count.
  assign master_stalls = (bvalid_o && !bready_i) || (rvalid_o && !rready_i);

  always_ff @(posedge clk_i) begin
    index_q <= index_o;
    rdata_i <= 32'({3{index_q}});
    {awaddr_q, araddr_q, wdata_q} <= {awaddr_i, araddr_i, wdata_i};
    aw_held_q <= awvalid_i && !awready_o;
    w_held_q <= wvalid_i && !wready_o;
    ar_held_q <= arvalid_i && !arready_o;
    b_held_q <= bvalid_o && !bready_i;
    r_held_q <= rvalid_o && !rready_i;
    writing_q <= write_o || (writing_q && !(bvalid_o && bready_i));
    reading_q <= (arvalid_i && arready_o) || (reading_q && !(rvalid_o && rready_i));
    if (arvalid_i && arready_o) read_index_q <= araddr_i[12:2];
    if (bvalid_o && bready_i) wrote_q <= 1'b1;
    read_wait_q  <= (arvalid_i || reading_q) && !arready_o && !rvalid_o ? read_wait_q + 4'(!master_stalls) : '0;
    write_wait_q <= awvalid_i && wvalid_i && !write_o ? write_wait_q + 4'(!master_stalls) : '0;
    if (rst_i) begin
      {aw_held_q, w_held_q, ar_held_q, b_held_q, r_held_q, writing_q, reading_q, wrote_q} <= '0;
      {read_wait_q, write_wait_q} <= '0;
    end
  end

  always_comb begin
    if (!rst_i) begin
      assume (!aw_held_q || (awvalid_i && awaddr_i == awaddr_q));
      assume (!w_held_q || (wvalid_i && wdata_i == wdata_q));
      assume (!ar_held_q || (arvalid_i && araddr_i == araddr_q));

      one_write_for_each_pair : assert (write_o == (awvalid_i && awready_o) && write_o == (wvalid_i && wready_o));
      write_is_the_masters : assert (!write_o || (index_o == awaddr_i[12:2] && wdata_o == wdata_i));
      one_access_at_a_time : assert (!(write_o || arready_o) || !(writing_q || reading_q));
      one_response_for_each_write : assert (bvalid_o == writing_q);
      no_read_data_unasked : assert (!rvalid_o || reading_q);
      read_data_is_right : assert (!rvalid_o || rdata_o == 32'({3{read_index_q}}));
      responses_wait : assert ((!b_held_q || bvalid_o) && (!r_held_q || rvalid_o));
      reads_never_starve : assert (read_wait_q <= LongestWait);
      writes_never_starve : assert (write_wait_q <= LongestWait);
      read_follows_write : cover (wrote_q && r_held_q && rready_i && awvalid_i);
    end
  end
endmodule
